keyword_variables:
  STORE_TYPE: example.nodes.Cache
variable_sets:
  durable:
    STORE_TYPE: example.nodes.Ledger
