format: 1
name: Web server
root: web-server.yaml
