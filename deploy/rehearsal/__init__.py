"""`./dev check-containers`: build the Dockerfile and act out `docker compose up`, with no container engine."""
