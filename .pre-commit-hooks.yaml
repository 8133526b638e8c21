- id: hotplate
  name: hotplate validate
  description: Check every Heat template that uses a changed file.
  entry: hotplate validate --affected
  language: python
  require_serial: true
