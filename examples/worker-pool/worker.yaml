heat_template_version: 2021-04-16

description: One worker, with a scratch volume if it is given a size.

parameters:
  name: {type: string}
  image: {type: string}
  flavor: {type: string}
  network: {type: string}
  server_group: {type: string}
  scratch_gb: {type: number, default: 0}

conditions:
  has_scratch:
    not: {equals: [{get_param: scratch_gb}, 0]}

resources:
  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_param: network}
      scheduler_hints:
        group: {get_param: server_group}

  scratch:
    type: OS::Cinder::Volume
    condition: has_scratch
    properties:
      size: {get_param: scratch_gb}

  scratch_attachment:
    type: OS::Cinder::VolumeAttachment
    condition: has_scratch
    properties:
      instance_uuid: {get_resource: server}
      volume_id: {get_resource: scratch}

outputs:
  address:
    value: {get_attr: [server, first_address]}
