((method_invocation name: (_) @_name) @call.request
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "multipart" "request" "uri" "exchange"
  "getForObject" "getForEntity" "postForObject" "postForEntity" "postForLocation" "patchForObject"))
