(Decl (FnProto function: (_) @name (ParamDeclList) @parameters) (Block)? @body) @definition.function
; What a function of types gives is known only from what it returns.
((Decl (FnProto function: (_) @name (ErrorUnionExpr) @type .)) @definition.function
 (#not-eq? @type "type"))
; Naming the parent here would double the time that the query takes to compile.
(_ "return" . (ErrorUnionExpr) @return .)
((TestDecl [(STRINGLITERALSINGLE) (IDENTIFIER)] @name (Block) @body) @definition.function
 (#set! unbound))
((TestDecl . (Block) @body) @definition.function (#set! name "test") (#set! unbound))

(VarDecl variable_type_function: (_) @name "=" . (ErrorUnionExpr (SuffixExpr
  . (ContainerDecl (ContainerDeclType ["struct" "union" "opaque"]) "{" @body) @definition.struct .)) .)
(VarDecl variable_type_function: (_) @name "=" . (ErrorUnionExpr (SuffixExpr
  . (ContainerDecl (ContainerDeclType "enum") "{" @body) @definition.enum .)) .)
(VarDecl variable_type_function: (_) @name "=" . (ErrorUnionExpr (SuffixExpr
  . (ErrorSetDecl "{" @body) @definition.enum .)) .)
((ContainerDecl) @definition.struct (#set! hidden))
(ContainerField field_member: (_) @name (ErrorUnionExpr) @type) @definition.field
((ContainerDecl
   (ContainerDeclType ["enum" "union"])
   (ContainerField !field_member . (ErrorUnionExpr (SuffixExpr . (IDENTIFIER) @name .)))
     @definition.field)
 (#not-eq? @name "_"))

; A constant that only names something else is another name for it, as an import is.
((Decl (VarDecl "const" . (IDENTIFIER) . "=" . (ErrorUnionExpr) @_value .) @hook.alias)
 (#match? @_value "^(@import\\(\"[^\"]*\"\\)|@This\\(\\)|[A-Za-z_]\\w*)(\\.\\w+)*$")
 (#not-match? @_value "^(true|false|null|undefined)$")
 (#not-match? @_value "^([iuf](\\d+|size)|c_\\w+|bool|void|error\\.\\w+)$"))
((Decl (VarDecl "const" . (IDENTIFIER) @name . "=" . (_) @value) @definition.constant)
 (#not-match? @value "^(@import\\(\"[^\"]*\"\\)|@This\\(\\)|[A-Za-z_]\\w*)(\\.\\w+)*$"))
((Decl (VarDecl "const" . (IDENTIFIER) @name . "=" . (_) @value .) @definition.constant)
 (#match? @value "^(true|false|null|undefined|[iuf](\\d+|size)|c_\\w+|bool|void|error\\.\\w+)$"))
(Decl (VarDecl "const" . (IDENTIFIER) @name . "=" . (_) @value . (InitList)) @definition.constant)
; One that is offered under a name of its own is a symbol as well.
(_ "pub" . (Decl (VarDecl "const" . (IDENTIFIER) @name . "=" . (_) @_value .) @definition.constant)
 (#match? @_value "^[A-Za-z_]\\w*(\\.\\w+)*$")
 (#not-match? @_value "^(true|false|null|undefined|[iuf](\\d+|size)|c_\\w+|bool|void|error\\.\\w+)$")
 (#set! unbound))
(Decl (VarDecl "const" . (IDENTIFIER) @name . ":") @definition.constant)
(Decl (VarDecl "var" . (IDENTIFIER) @name) @definition.variable)
(Statement (VarDecl variable_type_function: (_) @name) @definition.variable)
(Decl (VarDecl "var" . (IDENTIFIER) @name "=" . (_) @value) @definition.variable)
(Statement (VarDecl variable_type_function: (_) @name "=" . (_) @value) @definition.variable)
(VarDecl variable_type_function: (_) @name ":" (ErrorUnionExpr) @type . "=") @definition.variable
(Decl "usingnamespace" (_) @hook.mix_in)
[(Payload) (PtrPayload) (PtrIndexPayload) (PtrListPayload)] @hook.payload
[
  (Block) (IfStatement) (IfExpr) (ForStatement) (ForExpr) (WhileStatement) (WhileExpr) (SwitchProng)
] @scope

; The grammar lays `a.b().c` out flat, so its links are read one by one.
(SuffixExpr . [(IDENTIFIER) (BUILTINIDENTIFIER) (GroupedExpr)]) @hook.chain
[(doc_comment) (container_doc_comment) (line_comment)] @comment

((FieldOrFnCall
   function_call: (_) @_reader (FnCallArguments (ErrorUnionExpr (SuffixExpr (STRINGLITERALSINGLE) @env))))
 (#match? @_reader "^(getenvZ?|getEnvVarOwned|has(NonEmpty)?EnvVar(Constant)?)$"))
