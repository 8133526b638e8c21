heat_template_version: 2013-05-23

description: >
  A placement policy. A server joins by reading its availability_zone from zones, under a key of its
  own, and joins further policies with depends_on.

parameters:
  rule:
    type: string
    description: What to keep. With quorum, most members outlive the loss of any one place.
    constraints:
      - allowed_values: [apart, together, spread, quorum]
  level:
    type: string
    description: The kind of place that the rule is about.
    default: zone
    constraints:
      - allowed_values: [host, rack, zone]
  number:
    type: number
    description: For apart, the most members in one place. For spread, the fewest places.
    default: 1
    constraints:
      - range: {min: 1, max: 100000}
  weight:
    type: number
    description: 0 is hard. More makes it a wish, and the greater of two wishes wins.
    default: 0
    constraints:
      - range: {min: 0, max: 100000}
  # It has no default, so that Heat refuses a stack whose policies would be ignored.
  hotplate_placement:
    type: json
    description: Leave it unset. A run supplies it, and so does hotplate place --answer.

outputs:
  zones:
    description: The availability_zone of each server, by its key.
    value: {get_param: [hotplate_placement, zones]}
  volume_zones:
    description: The availability_zone of its volumes.
    value: {get_param: [hotplate_placement, volume_zones]}
