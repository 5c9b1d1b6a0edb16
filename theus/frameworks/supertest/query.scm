(call_expression function: [(identifier) (member_expression object: (identifier)) (call_expression)])
  @read.agent
