"""Do the topics make sense to people? A word-intrusion quiz."""

import streamlit as st

from twcore import tables
from twcore.analysis import intrusion
from twcore.annotations import MAX_NAME_LENGTH, with_answer
from twcore.ui import annotating, panels, shell
from twcore.ui.markup import plain

view = shell.enter()
data, config = view.data, st.column_config
questions = intrusion.questions_per_round(data)

left, right = st.columns([11, 9])
with left, st.card("Which word does not belong?", height="content") as card:
    typed = card.header_extras.text_input(
        "Who is answering",
        max_chars=MAX_NAME_LENGTH,
        key="participant",
        placeholder="Who is answering?",
        label_visibility="collapsed",
        width=200,
        persist_state="session",
    )
    participant = typed.strip() or "anonymous"
    question = intrusion.next_question(data, participant)
    own = [answer for answer in intrusion.answers(data) if answer.participant == participant]
    done = sum(answer.round == question.round for answer in own)
    st.progress(min(done / questions, 1.0), f"Round {question.round}: {done} of {questions} topics")
    for place, (column, word) in enumerate(zip(st.columns(3) * 2, question.words, strict=True)):
        # The question is in the key, so a double click cannot answer the next one too.
        column.button(
            plain(word),
            key=f"answer-{question.round}-{question.topic}-{place}",
            width="stretch",
            on_click=annotating.edit,
            args=(data, with_answer, question.answered(participant, word)),
        )
    if own:
        last = own[-1]
        verdict = "Right" if last.chosen == last.intruder else f"Not “{plain(last.chosen)}”"
        others = ", ".join(word for word in last.words if word != last.intruder)
        st.markdown(f"**{verdict}.** “{plain(last.intruder)}” was put among {plain(others)}.")
    st.caption(
        "Five of the words are one topic's heaviest, and the sixth is another topic's. If a topic "
        "makes sense, people find the intruder; guessing finds one in six. Everyone gets the same "
        "questions, and answers are kept like names."
    )

with right, st.card("Scores", height="content") as card:
    if not (answers := intrusion.answers(data)):
        st.caption("Each person's and each topic's score appears here after the first answer.")
    else:
        with card.header_extras:
            panels.table_button(view, "quiz", lambda: tables.quiz(data))
        headings = {name: name.capitalize() for name in ("participant", "topic", "name", "answers")}
        found = config.ProgressColumn("Found", format="percent", min_value=0, max_value=1)
        for by in ("participant", "topic"):
            scores = intrusion.score_table(data, by).drop(columns="correct")
            st.dataframe(scores, hide_index=True, column_config={**headings, "precision": found})
