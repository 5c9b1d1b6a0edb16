; Nearly everything is a call. `forms.py` tells directives and definitions from the rest.
(call) @hook.call
(alias) @hook.alias
(unary_operator operator: ["@" "&"]) @hook.prefixed
(binary_operator operator: "|>" right: (identifier) @hook.piped)

((call target: (identifier) @_form (arguments . [(alias) (atom) (dot)] @name)) @definition.module
 (#eq? @_form "defmodule") (#set! naming "module") (#set! scope "file"))
((call target: (identifier) @_form (arguments . [(alias) (dot)] @name)) @definition.interface
 (#eq? @_form "defprotocol") (#set! naming "module") (#set! scope "file"))
((call target: (identifier) @_form (arguments . [(alias) (dot)] @name @bases)) @definition.class
 (#eq? @_form "defimpl") (#set! naming "module") (#set! scope "file"))

((call target: (identifier) @_form (arguments . [(identifier) (call) (binary_operator) (unary_operator)] @name))
 @definition.function
 (#any-of? @_form "def" "defp" "defdelegate" "defn" "defnp")
 (#set! naming "function") (#set! clause))
((call target: (identifier) @_form (arguments . [(identifier) (call) (binary_operator) (unary_operator)] @name))
 @definition.macro
 (#any-of? @_form "defmacro" "defmacrop" "defguard" "defguardp")
 (#set! naming "function") (#set! clause))
((call target: (identifier) @_form (arguments . (string) @name) (do_block)) @definition.function
 (#any-of? @_form "test" "property") (#set! naming "test") (#set! unbound))

((unary_operator operator: "@" operand: (call target: (identifier) @_form (arguments . (binary_operator) @name)))
 @definition.type
 (#any-of? @_form "type" "typep" "opaque") (#set! naming "type"))
((unary_operator operator: "@" operand: (call target: (identifier) @_form (arguments . (binary_operator) @name)))
 @definition.function
 (#any-of? @_form "callback" "macrocallback") (#set! naming "callback") (#set! prototype))
((unary_operator operator: "@" operand: (call target: (identifier) @name (arguments))) @definition.constant
 (#not-match? @name "^((module|type|short)?doc|spec|typep?|opaque|(macro)?callback|optional_callbacks)$")
 (#not-match? @name "^(behaviour|impl|derive|deprecated|dialyzer|enforce_keys|fallback_to_any|file)$")
 (#not-match? @name "^((before_|after_)?compile|after_verify|on_definition|on_load|external_resource)$")
 (#not-match? @name "^(module|describe)?tag$")
 (#set! naming "attribute"))

(comment) @comment

((call target: (dot) @_reader (arguments . (string) @env))
 (#match? @_reader "^System\\.(get_env|fetch_env!?)$"))
