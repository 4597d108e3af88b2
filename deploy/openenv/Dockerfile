# Built from the folder that `make openenv-package` fills, which has Whetstone's wheel in wheels/.
FROM python:3.11-slim-bookworm

# A Space runs as user 1000.
RUN useradd --uid 1000 --create-home whetstone
COPY constraints.txt /tmp/project/
COPY wheels /tmp/project/
RUN pip install --no-cache-dir --constraint /tmp/project/constraints.txt \
        "$(echo /tmp/project/*.whl)[server]" \
    && rm -r /tmp/project
COPY start /usr/local/bin/start
USER 1000
WORKDIR /home/whetstone
EXPOSE 8000
CMD ["bash", "/usr/local/bin/start"]
