# DATA_DIR=/path/to/your/files docker compose -f docker/compose.yaml up
name: twomode

services:
  lab:
    build: ..
    image: twomode
    init: true
    ports:
      - 127.0.0.1:8888:8888
    volumes:
      - ${DATA_DIR:?set DATA_DIR to the absolute path of your data folder}:/home/jovyan/data
      - datasets:/home/jovyan/.cache/twomode

volumes:
  datasets:
