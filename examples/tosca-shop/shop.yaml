tosca_definitions_version: tosca_2_0
description: A proxy, applications and database shards, with counts from inputs. It runs over SSH or on OpenStack.

imports:
  - profile: org.oasis-open.simple:2.0

node_types:
  Part:
    derived_from: SoftwareComponent
    description: Writes each of its steps to a journal, where real software would install itself.
    interfaces:
      Standard:
        inputs:
          journal: {$get_input: journal}
          instance: {$get_attribute: [SELF, tosca_id]}
        operations:
          create: {implementation: scripts/step.sh, inputs: {step: create}}
          configure: {implementation: scripts/step.sh, inputs: {step: configure}}
          start: {implementation: scripts/step.sh, inputs: {step: start}}
          stop: {implementation: scripts/step.sh, inputs: {step: stop}}
          delete: {implementation: scripts/step.sh, inputs: {step: delete}}

  Shard:
    derived_from: Part
    description: One part of the data.
    attributes:
      url: {type: string}
    capabilities:
      sql: Endpoint.Database
    interfaces:
      Standard:
        operations:
          create:
            implementation: scripts/create_shard.py
            outputs:
              url: [SELF, url]

  Application:
    derived_from: Part
    description: Answers requests from one shard.
    capabilities:
      http: Endpoint
    requirements:
      - database:
          capability: Endpoint.Database
          relationship: ConnectsTo
          count_range: [1, 1]

  Proxy:
    derived_from: Part
    description: Shares requests among the applications.
    requirements:
      - backend:
          capability: Endpoint
          node: Application
          relationship:
            type: ConnectsTo
            interfaces:
              Configure:
                inputs:
                  journal: {$get_input: journal}
                  instance: {$get_attribute: [SELF, SOURCE, tosca_id]}
                  detail: {$get_attribute: [SELF, TARGET, tosca_id]}
                operations:
                  add_target: {implementation: scripts/step.sh, inputs: {step: add_target}}
                  remove_target: {implementation: scripts/step.sh, inputs: {step: remove_target}}

service_template:
  inputs:
    applications:
      type: integer
      default: 3
      validation: {$greater_or_equal: [$value, 0]}
    shards:
      type: integer
      default: 2
      validation: {$greater_or_equal: [$value, 1]}
    journal:
      type: string
      description: The file that each step adds a line to, on its machine.
      default: shop-journal.txt

  node_templates:
    db_machine:
      type: Compute
      count: {$get_input: shards}
    shard:
      type: Shard
      count: {$get_input: shards}
      requirements:
        - host: [db_machine, $node_index]

    app_machine:
      type: Compute
      count: {$get_input: applications}
    app:
      type: Application
      count: {$get_input: applications}
      requirements:
        - host: [app_machine, $node_index]
        # Round robin.
        - database: [shard, {$remainder: [$node_index, {$get_input: shards}]}]
      interfaces:
        Standard:
          operations:
            configure:
              inputs:
                detail: {$get_attribute: [SELF, RELATIONSHIP, database, TARGET, url]}

    proxy_machine:
      type: Compute
    proxy:
      type: Proxy
      requirements:
        - host: proxy_machine
        # Full mesh.
        - backend:
            node: app
            count: {$get_input: applications}

  outputs:
    address:
      value: {$get_attribute: [proxy_machine, private_address]}
    shards:
      value: {$get_attribute: [shard, ALL, url]}
