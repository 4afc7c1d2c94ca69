ARG PYTHON_IMAGE=python:3.13-slim-bookworm
FROM ${PYTHON_IMAGE}

# Git's one binary holds every command that reads a commit. The whole package would bring Perl, and slow each build.
RUN command -v git || ( \
      cd /tmp \
      && apt-get update -qq \
      && apt-get download -qq git \
      && dpkg-deb --fsys-tarfile git_*.deb | tar --extract --directory / ./usr/bin/git \
      && rm -rf git_*.deb /var/lib/apt/lists/* /var/cache/apt/*.bin \
    )
# The checkout belongs to another user, and a pull request can commit a folder that looks like a bare repository.
RUN git config --system safe.directory '*' && git config --system safe.bareRepository explicit

COPY entrypoint/requirements.txt /opt/evalgate/
RUN python -m venv --without-pip /opt/evalgate \
    && python -m pip --python /opt/evalgate/bin/python install --quiet --no-cache-dir --no-compile --no-deps \
      --only-binary :all: --requirement /opt/evalgate/requirements.txt

COPY evalgate /opt/evalgate/src/evalgate
COPY schemas /opt/evalgate/src/evalgate/schemas
COPY entrypoint/evalgate /usr/local/bin/evalgate

# Every container starts fresh, and the base has no bytecode even for the standard library. Importing compiles just
# what runs need, which is a fraction of what is installed.
COPY entrypoint/precompile.py /opt/evalgate/
RUN echo /opt/evalgate/src > "$(echo /opt/evalgate/lib/python3*/site-packages)/evalgate.pth" \
    && chmod -R a+rX /opt/evalgate/src \
    && chmod 755 /usr/local/bin/evalgate \
    && /opt/evalgate/bin/python -I /opt/evalgate/precompile.py

ENTRYPOINT ["/usr/local/bin/evalgate"]
