(call_expression function: [(identifier) (member_expression object: [(identifier) (member_expression)]) (call_expression)])
  @call.agent
