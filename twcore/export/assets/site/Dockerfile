FROM python:{{ python }}-slim
# For exported figures whose labels are not in the Latin alphabet.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 topicloom
WORKDIR /site
COPY requirements.txt *.whl ./
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
USER topicloom
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=5)"]
CMD ["streamlit", "run", "app.py", "--server.port=8501", "--server.address=0.0.0.0", "--server.headless=true"]
