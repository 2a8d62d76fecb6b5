name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  application:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      QT_QPA_PLATFORM: offscreen
      # The research corpora are not in the repository, so the tests that read them skip here.
      LVM_WITHOUT_CORPORA: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libgl1 libfontconfig1 libglib2.0-0 libdbus-1-3 libxkbcommon-x11-0 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core
      - run: python run.py test
      - run: python run.py build
      - name: Train with the built command
        shell: bash
        run: |
          "dist/LVM Explorer/lvm" train resources/lvm_resources/example/testimonies.csv --out example.lvm
      - uses: actions/upload-artifact@v4
        with:
          name: lvm-explorer-${{ matrix.os }}
          path: dist/lvm-explorer-*
