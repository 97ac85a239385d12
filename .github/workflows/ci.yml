name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"] # gensim has no wheel for 3.14
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install torch's CPU build, as pip would take several GB of CUDA
        run: |
          python -m venv .venv
          pipx run uv pip install --python .venv --torch-backend cpu "$(grep -o 'torch==[0-9.]*' pyproject.toml)"
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome # Ubuntu's chromium is a snap
      - name: Fill a disk, which takes the right to mount one
        run: sudo .venv/bin/pytest -q -p no:cacheprovider tests/faults/test_full_disk.py

  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: pip install .
      - name: Predict from Python and from SQL
        run: |
          python examples/predict.py
          echo '[{"word": "cat", "gloss": "a pet", "v": [0.5, 1.5]}]' | lexicon import - --name en --lang en
          lexicon sql "select lexicon.predict('en', 'cats', method => 'maxids')"
