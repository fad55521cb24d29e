from twcore.cli import main

raise SystemExit(main())
