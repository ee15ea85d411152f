release: lapgate migrate
web: lapgate serve --host 0.0.0.0
worker: lapgate worker
