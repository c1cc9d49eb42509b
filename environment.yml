# From this folder: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: rocedu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - alembic>=1.7
  - babel>=2.14
  - beautifulsoup4>=4.12
  - filelock>=3.12
  - ipykernel>=6.17
  - ipython>=8.10
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - jupyter_server>=2.14
  - jupyterlab>=4.2
  - jupytext>=1.16
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - markupsafe>=2.1
  - matplotlib-base>=3.8
  - mdit-py-plugins>=0.4
  - msgspec>=0.18
  - nbclient>=0.10
  - nbconvert>=7
  - nbformat>=5.10
  - numpy>=2.0
  - packaging>=23
  - pillow>=10
  - platformdirs>=4
  - psutil>=5.9
  - pygments>=2.15
  - pyyaml>=6
  - rapidfuzz>=3
  - rich>=13
  - scikit-learn>=1.5
  - scipy>=1.13
  - sqlalchemy>=2
  - tornado>=6.4
  - traitlets>=5.7
  - tomlkit>=0.13
  - typer>=0.15
  - uv>=0.5
  - pip
  # nbgrader needs it. Left to pip, it would bring a second JupyterLab over conda-forge's.
  - notebook
  - pip:
      # conda-forge's nbgrader is older than this.
      - nbgrader>=0.9.6,<0.10
      - jupyterlab-language-pack-pt-BR>=4.2
      - landlockpy>=0.2,<0.3; sys_platform == 'linux'
      - pyseccomp>=0.1.2; sys_platform == 'linux'
      - text2qti>=0.7
      - --editable .
