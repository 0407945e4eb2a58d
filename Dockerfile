ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
RUN python3 -m venv /opt/rocauc
COPY requirements.txt /source/
RUN /opt/rocauc/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source/
RUN /opt/rocauc/bin/pip install --no-cache-dir --no-deps /source

FROM ${BASE_IMAGE}
RUN useradd --create-home --uid 10001 rocauc && install --directory --owner rocauc --mode 700 /data
COPY --from=build /opt/rocauc /opt/rocauc
ENV PATH=/opt/rocauc/bin:$PATH ROCAUC_DATA_DIR=/data
VOLUME /data
USER 10001
WORKDIR /home/rocauc
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["python", "-c", "import os, urllib.request as web; base = os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:' + os.environ.get('STREAMLIT_SERVER_PORT', '8501') + '/' + (base and base + '/') + '_stcore/health')"]
CMD ["rocauc", "serve", "--host", "0.0.0.0", "--no-browser"]
