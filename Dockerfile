# One image for web nodes, workers, beats and the demo gateway. The `load` stage adds Locust, and `watch` a reloader.
ARG BASE_IMAGE=python:3.13.15-slim-trixie
# The same release as compose's, and built on the same Debian as the base, whose libraries it uses.
ARG NGINX_IMAGE=nginx:1.31.4-trixie

FROM ${NGINX_IMAGE} AS nginx

FROM ${BASE_IMAGE} AS code
WORKDIR /app
COPY . ./
# A clone's file modes follow its owner's umask, and the shop's user must be able to read them all.
RUN python -m compileall -q . && chmod -R u=rwX,go=rX .

# Every library comes as a wheel, so there is no compiler to leave behind.
FROM ${BASE_IMAGE} AS libraries
ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1
WORKDIR /app
RUN useradd --uid 10001 --create-home shop && python -m venv /opt/venv
COPY requirements.txt ./
# The file pins every library, so there is nothing to resolve.
RUN pip install --no-cache-dir --no-deps --requirement requirements.txt

FROM libraries AS load
COPY requirements-dev.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt --constraint requirements-dev.txt locust
COPY --from=code /app ./
USER 10001
EXPOSE 8089
CMD ["locust", "--locustfile=loadtests/locustfile.py"]

FROM libraries AS watch
COPY requirements-dev.txt ./
RUN pip install --no-cache-dir --constraint requirements-dev.txt psutil watchfiles
COPY --from=code /app ./
USER 10001
ENTRYPOINT ["python", "-m", "deploy.watch"]
CMD ["gunicorn", "--config=python:config.gunicorn", "--bind=0.0.0.0:8000"]

# Last, so that a plain `docker build .` makes it.
FROM libraries AS shop
COPY --from=nginx /usr/sbin/nginx /usr/sbin/nginx
RUN nginx -v
# Root owns the code, so the shop cannot change it.
COPY --from=code /app ./
USER 10001
EXPOSE 8000
# NGINX on PORT, with its nodes: see docs/platform.md. Compose and Kubernetes give commands of their own.
CMD ["python", "-m", "deploy.platform"]
