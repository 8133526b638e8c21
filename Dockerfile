FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/hotplate \
 && /opt/hotplate/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres,redis]'

FROM python:3.11-slim
COPY --from=build /opt/hotplate /opt/hotplate
RUN useradd --system hotplate && install -d -o hotplate -m 700 /data
USER hotplate
ENV PATH=/opt/hotplate/bin:$PATH HOTPLATE_HOME=/data
VOLUME /data
EXPOSE 8000
CMD ["hotplate", "serve", "--host", "0.0.0.0"]
