tosca_definitions_version: tosca_simple_yaml_1_3
description: The normative types of the Simple Profile 1.3.

artifact_types:
  tosca.artifacts.Root: {description: Any file.}
  tosca.artifacts.File: {derived_from: tosca.artifacts.Root, description: A plain file.}
  tosca.artifacts.template: {derived_from: tosca.artifacts.Root, description: A file to fill in.}
  tosca.artifacts.Deployment: {derived_from: tosca.artifacts.Root, description: Something to install.}
  tosca.artifacts.Deployment.Image: {derived_from: tosca.artifacts.Deployment, description: An image.}
  tosca.artifacts.Deployment.Image.VM:
    derived_from: tosca.artifacts.Deployment.Image
    description: The image of a virtual machine.
  tosca.artifacts.Implementation: {derived_from: tosca.artifacts.Root, description: Something to run.}
  tosca.artifacts.Implementation.Bash:
    derived_from: tosca.artifacts.Implementation
    description: A shell script.
    mime_type: application/x-sh
    file_ext: [sh]
  tosca.artifacts.Implementation.Python:
    derived_from: tosca.artifacts.Implementation
    description: A Python program.
    mime_type: application/x-python
    file_ext: [py]

data_types:
  tosca.datatypes.Root: {description: Any value with fields.}
  tosca.datatypes.json: {derived_from: string, description: Text in JSON.}
  tosca.datatypes.xml: {derived_from: string, description: Text in XML.}
  tosca.datatypes.Credential:
    derived_from: tosca.datatypes.Root
    description: A way to sign in.
    properties:
      user: &text {type: string, required: false}
      token: {type: string, description: The password or other secret.}
      token_type: {type: string, default: password}
      protocol: *text
      keys: {type: map, required: false, entry_schema: string}
  tosca.datatypes.TimeInterval:
    derived_from: tosca.datatypes.Root
    description: A stretch of time.
    properties: {start_time: {type: timestamp}, end_time: {type: timestamp}}
  tosca.datatypes.network.NetworkInfo:
    derived_from: tosca.datatypes.Root
    description: A machine's addresses on one network.
    properties:
      network_name: *text
      network_id: *text
      addresses: &texts {type: list, required: false, entry_schema: string}
  tosca.datatypes.network.PortInfo:
    derived_from: tosca.datatypes.Root
    description: One network port of a machine.
    properties:
      port_name: *text
      port_id: *text
      network_id: *text
      mac_address: *text
      addresses: *texts
  tosca.datatypes.network.PortDef:
    derived_from: integer
    description: A TCP or UDP port number.
    constraints: [in_range: [1, 65535]]
  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.Root
    description: A protocol with its ports.
    properties:
      protocol: {type: string, default: tcp, constraints: [valid_values: [udp, tcp, igmp]]}
      source: &port {type: tosca.datatypes.network.PortDef, required: false}
      source_range: &ports {type: range, required: false, constraints: [in_range: [1, 65535]]}
      target: *port
      target_range: *ports

capability_types:
  tosca.capabilities.Root: {description: Anything that a node offers.}
  tosca.capabilities.Node: {derived_from: tosca.capabilities.Root, description: Others can depend on it.}
  tosca.capabilities.Container: {derived_from: tosca.capabilities.Root, description: It hosts others.}
  tosca.capabilities.Compute:
    derived_from: tosca.capabilities.Container
    description: Processors, memory and disk for what it hosts.
    properties:
      num_cpus: {type: integer, required: false, constraints: [greater_or_equal: 1]}
      mem_size: &size {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
      disk_size: *size
      cpu_frequency:
        {type: scalar-unit.frequency, required: false, constraints: [greater_or_equal: 0.1 GHz]}
      name: *text
  tosca.capabilities.Network:
    {derived_from: tosca.capabilities.Root, description: A network., properties: {name: *text}}
  tosca.capabilities.Storage:
    {derived_from: tosca.capabilities.Root, description: Room for data., properties: {name: *text}}
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Root
    description: A place on the network to connect to.
    properties:
      protocol: {type: string, default: tcp}
      port: *port
      secure: {type: boolean, required: false, default: false}
      url_path: *text
      port_name: *text
      network_name: {type: string, required: false, default: PRIVATE}
      initiator:
        type: string
        required: false
        default: source
        constraints: [valid_values: [source, target, peer]]
      ports:
        type: map
        required: false
        entry_schema: tosca.datatypes.network.PortSpec
        constraints: [min_length: 1]
    attributes: {ip_address: {type: string}}
  tosca.capabilities.Endpoint.Public:
    derived_from: tosca.capabilities.Endpoint
    description: An endpoint that the internet reaches.
    properties:
      network_name: {required: true, default: PUBLIC, constraints: [equal: PUBLIC]}
      floating: {type: boolean, default: false}
      dns_name: *text
  tosca.capabilities.Endpoint.Admin:
    derived_from: tosca.capabilities.Endpoint
    description: An endpoint for administrators, which is always secure.
    properties: {secure: {required: true, default: true, constraints: [equal: true]}}
  tosca.capabilities.Endpoint.Database:
    {derived_from: tosca.capabilities.Endpoint, description: Where a database answers.}
  tosca.capabilities.Attachment:
    {derived_from: tosca.capabilities.Root, description: A machine can attach it.}
  tosca.capabilities.OperatingSystem:
    derived_from: tosca.capabilities.Root
    description: What the machine boots.
    properties:
      distribution: *text
      version: {type: version, required: false}
      type: *text
      architecture: *text
  tosca.capabilities.Scalable:
    derived_from: tosca.capabilities.Root
    description: How many instances there are.
    properties:
      default_instances: {type: integer, required: false, description: How many to start with.}
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
  tosca.capabilities.network.Bindable:
    {derived_from: tosca.capabilities.Node, description: Ports can be bound to it.}
  tosca.capabilities.network.Linkable:
    {derived_from: tosca.capabilities.Node, description: Ports can be linked to it.}

interface_types:
  tosca.interfaces.Root: {description: Any set of operations.}
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: tosca.interfaces.Root
    description: The life of a node.
    operations:
      create: {description: Installs it.}
      configure: {description: Sets it up.}
      start: {description: Starts it.}
      stop: {description: Stops it.}
      delete: {description: Removes it.}
  tosca.interfaces.relationship.Configure:
    derived_from: tosca.interfaces.Root
    description: Joins the two ends of a relationship.
    operations:
      pre_configure_source: {description: On the source before it is configured.}
      pre_configure_target: {description: On the target before it is configured.}
      post_configure_source: {description: On the source after it is configured.}
      post_configure_target: {description: On the target after it is configured.}
      add_target: {description: On the source once both run.}
      add_source: {description: On the target once both run.}
      target_changed: {description: On the source when the target has changed.}
      remove_target: {description: On the source before the target goes.}

relationship_types:
  tosca.relationships.Root:
    description: Any relationship.
    attributes: &identity
      tosca_id: {type: string}
      tosca_name: {type: string}
      state: {type: string, default: initial}
    interfaces: {Configure: {type: tosca.interfaces.relationship.Configure}}
  tosca.relationships.DependsOn:
    derived_from: tosca.relationships.Root
    description: The source waits for the target.
    valid_target_types: [tosca.capabilities.Node]
  tosca.relationships.HostedOn:
    derived_from: tosca.relationships.Root
    description: The source runs on the target.
    valid_target_types: [tosca.capabilities.Container]
  tosca.relationships.ConnectsTo:
    derived_from: tosca.relationships.Root
    description: The source calls the target over the network.
    valid_target_types: [tosca.capabilities.Endpoint]
    properties: {credential: &credential {type: tosca.datatypes.Credential, required: false}}
  tosca.relationships.RoutesTo:
    {derived_from: tosca.relationships.ConnectsTo, description: The source passes traffic on.}
  tosca.relationships.AttachesTo:
    derived_from: tosca.relationships.Root
    description: A machine uses a volume.
    valid_target_types: [tosca.capabilities.Attachment]
    properties:
      location: {type: string, description: Where it is mounted., constraints: [min_length: 1]}
      device: *text
  tosca.relationships.network.LinksTo:
    derived_from: tosca.relationships.DependsOn
    description: A port is on a network.
    valid_target_types: [tosca.capabilities.network.Linkable]
  tosca.relationships.network.BindsTo:
    derived_from: tosca.relationships.DependsOn
    description: A port belongs to a machine.
    valid_target_types: [tosca.capabilities.network.Bindable]

node_types:
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Abstract.Compute
    description: A machine, real or virtual.
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: tosca.datatypes.network.NetworkInfo}
      ports: {type: map, entry_schema: tosca.datatypes.network.PortInfo}
    capabilities:
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.SoftwareComponent]}
      os: tosca.capabilities.OperatingSystem
      scalable: tosca.capabilities.Scalable
      endpoint: tosca.capabilities.Endpoint.Admin
      binding: tosca.capabilities.network.Bindable
    requirements:
      - local_storage:
          capability: tosca.capabilities.Attachment
          node: tosca.nodes.Storage.BlockStorage
          relationship: tosca.relationships.AttachesTo
          occurrences: &any [0, UNBOUNDED]
  tosca.nodes.SoftwareComponent:
    derived_from: tosca.nodes.Root
    description: Software that runs on a machine.
    properties:
      component_version: {type: version, required: false}
      admin_credential: *credential
    requirements:
      - host: &host
          capability: tosca.capabilities.Compute
          node: tosca.nodes.Compute
          relationship: tosca.relationships.HostedOn
  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    description: Serves web applications.
    capabilities:
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.WebApplication]}
      data_endpoint: tosca.capabilities.Endpoint
      admin_endpoint: tosca.capabilities.Endpoint.Admin
  tosca.nodes.WebApplication:
    derived_from: tosca.nodes.Root
    description: An application in a web server.
    properties: {context_root: *text}
    capabilities: {app_endpoint: tosca.capabilities.Endpoint}
    requirements: [host: {<<: *host, node: tosca.nodes.WebServer}]
  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    description: A database server.
    properties: {port: &number {type: integer, required: false}, root_password: *text}
    capabilities:
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Database]}
  tosca.nodes.Database:
    derived_from: tosca.nodes.Root
    description: One database in a database server.
    properties: {name: {type: string}, port: *number, user: *text, password: *text}
    capabilities: {database_endpoint: tosca.capabilities.Endpoint.Database}
    requirements: [host: {<<: *host, node: tosca.nodes.DBMS}]
  tosca.nodes.Storage.BlockStorage:
    derived_from: tosca.nodes.Abstract.Storage
    description: A volume that a machine attaches.
    properties:
      size: {default: 1 MB, constraints: [greater_or_equal: 1 MB]}
      volume_id: *text
      snapshot_id: *text
    capabilities: {attachment: tosca.capabilities.Attachment}
  tosca.nodes.Storage.ObjectStorage:
    derived_from: tosca.nodes.Abstract.Storage
    description: A container for objects.
    properties: {name: {required: true}, maxsize: *size}
    capabilities: {storage_endpoint: tosca.capabilities.Endpoint}
  tosca.nodes.network.Network:
    derived_from: tosca.nodes.Root
    description: A network with its range of addresses.
    properties:
      cidr: *text
      ip_version: {type: integer, required: false, default: 4, constraints: [valid_values: [4, 6]]}
      start_ip: *text
      end_ip: *text
      gateway_ip: *text
      network_name: *text
      network_id: *text
      segmentation_id: *text
      network_type: *text
      physical_network: *text
      dhcp_enabled: {type: boolean, required: false, default: true}
    attributes: {segmentation_id: {type: string}}
    capabilities: {link: tosca.capabilities.network.Linkable}
  tosca.nodes.network.Port:
    derived_from: tosca.nodes.Root
    description: Joins a machine to a network.
    properties:
      ip_address: *text
      order: {type: integer, default: 0, constraints: [greater_or_equal: 0]}
      is_default: {type: boolean, required: false, default: false}
      ip_range_start: *text
      ip_range_end: *text
    attributes: {ip_address: {type: string}}
    requirements:
      - link:
          capability: tosca.capabilities.network.Linkable
          relationship: tosca.relationships.network.LinksTo
      - binding:
          capability: tosca.capabilities.network.Bindable
          relationship: tosca.relationships.network.BindsTo
  tosca.nodes.LoadBalancer:
    derived_from: tosca.nodes.Root
    description: Shares traffic among applications.
    properties: {algorithm: *text}
    capabilities: {client: tosca.capabilities.Endpoint.Public}
    requirements:
      - application:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.RoutesTo
          occurrences: *any
  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    description: Runs containers.
    capabilities:
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Container.Application]}
      scalable: tosca.capabilities.Scalable
  tosca.nodes.Container.Application:
    derived_from: tosca.nodes.Root
    description: An application in a container.
    requirements:
      - host: {<<: *host, node: tosca.nodes.Container.Runtime}
      - storage: tosca.capabilities.Storage
      - network: tosca.capabilities.Endpoint
  tosca.nodes.Abstract.Compute:
    derived_from: tosca.nodes.Root
    description: Somewhere to run, with nothing said of storage or networks.
    capabilities: {host: tosca.capabilities.Compute}
  tosca.nodes.Abstract.Storage:
    derived_from: tosca.nodes.Root
    description: Storage of any kind.
    properties:
      size: {type: scalar-unit.size, default: 0 MB, constraints: [greater_or_equal: 0 MB]}
      # The specification requires a name, and its own examples give volumes none.
      name: *text
  tosca.nodes.Root:
    description: Any node.
    attributes: *identity
    capabilities: {feature: tosca.capabilities.Node}
    requirements:
      - dependency:
          capability: tosca.capabilities.Node
          node: tosca.nodes.Root
          relationship: tosca.relationships.DependsOn
          occurrences: *any
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}

group_types:
  tosca.groups.Root: {description: A set of nodes.}

policy_types:
  tosca.policies.Root: {description: Any rule.}
  tosca.policies.Placement: {derived_from: tosca.policies.Root, description: Where nodes run.}
  tosca.policies.Scaling: {derived_from: tosca.policies.Root, description: How nodes grow in number.}
  tosca.policies.Update: {derived_from: tosca.policies.Root, description: How nodes are updated.}
  tosca.policies.Performance: {derived_from: tosca.policies.Root, description: How fast nodes must be.}
