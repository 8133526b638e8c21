heat_template_version: 2021-04-16

description: >
  Workers on an existing network, kept on separate hosts where possible. Each is a nested template
  with its own scratch volume, and an environment sets the size of the pool.

parameters:
  image:
    type: string
    constraints:
      - custom_constraint: glance.image
  flavor:
    type: string
    constraints:
      - custom_constraint: nova.flavor
  network:
    type: string
    description: The network that the workers join.
    constraints:
      - custom_constraint: neutron.network
  size:
    type: number
    default: 1
  scratch_gb:
    type: number
    description: 0 gives the workers no volume.
    default: 0

resources:
  spread:
    type: OS::Nova::ServerGroup
    properties:
      policies: [soft-anti-affinity]

  workers:
    type: OS::Heat::ResourceGroup
    update_policy:
      rolling_update: {max_batch_size: 1}
    properties:
      count: {get_param: size}
      resource_def:
        type: worker.yaml
        properties:
          name: worker-%index%
          image: {get_param: image}
          flavor: {get_param: flavor}
          network: {get_param: network}
          server_group: {get_resource: spread}
          scratch_gb: {get_param: scratch_gb}

outputs:
  addresses:
    value: {get_attr: [workers, address]}
