ARG BASE=python:3.11-slim

FROM $BASE AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/ruleveil UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /src
# The dependencies come first, so that a change to the source does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-default-groups --no-install-project
COPY . .
RUN uv sync --locked --no-default-groups --no-editable
# What ruleveil never loads: tests, headers, Arrow's network clients, and zstandard's backend for PyPy.
# uv's lock file goes too, because anyone may write to it.
RUN cd /opt/ruleveil/lib/python3*/site-packages \
    && find llvmlite numba numpy pyarrow -type d \( -name tests -o -name include \) -prune -exec rm -r {} + \
    && rm pyarrow/*flight*.so* pyarrow/*s3*.so* pyarrow/*gcs*.so* pyarrow/*azure*.so* zstandard/_cffi*.so \
    && rm /opt/ruleveil/.lock
# With this variable set, the kernels are compiled for a common processor and not for this machine's own.
ENV RULEVEIL_PRECOMPILED_DIR=/opt/ruleveil/kernels
RUN NUMBA_CACHE_DIR=$RULEVEIL_PRECOMPILED_DIR /opt/ruleveil/bin/python -m ruleveil_worker.preload

FROM $BASE
RUN useradd --uid 10001 --create-home ruleveil \
    && install -d -o ruleveil -g ruleveil -m 0700 /data /cache
COPY --from=build /opt/ruleveil /opt/ruleveil
ENV PATH=/opt/ruleveil/bin:$PATH RULEVEIL_DATA_DIR=/data NUMBA_CACHE_DIR=/cache \
    RULEVEIL_PRECOMPILED_DIR=/opt/ruleveil/kernels
USER 10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["ruleveil"]
CMD ["serve", "--host", "0.0.0.0"]
