# The run prints its own progress and errors. Lower a level here to see Kedro's log.
version: 1
disable_existing_loggers: false
handlers:
  console: {class: logging.StreamHandler}
loggers:
  kedro: {level: ERROR}
  kedro.pipeline.node: {level: CRITICAL}
root:
  level: ERROR
  handlers: [console]
