tosca_definitions_version: tosca_simple_yaml_1_3
description: Where the community's port of the Simple Profile to 2.0 differs from 1.3.

interface_types:
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: tosca.interfaces.Root
    description: The life of a node.
    operations:
      create: {description: Installs it.}
      configure: {description: Sets it up.}
      start: {description: Starts it.}
      modify: {description: Changes it while it runs.}
      stop: {description: Stops it.}
      delete: {description: Removes it.}
