package tools

import "github.com/google/jsonschema-go/jsonschema"

// Schema returns the JSON Schema of the listed arguments, in their order.
// Each has one plain type, because some model APIs refuse a list of types.
func (op *Operation) Schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, param := range op.Params {
		if param.Unlisted {
			continue
		}
		schema.Properties[param.Name] = param.schema()
		schema.PropertyOrder = append(schema.PropertyOrder, param.Name)
		if param.Required && param.Unless == "" {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}

func (p Param) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: p.Type, Description: p.Doc}
	if p.Type == "array" {
		schema.Items = &jsonschema.Schema{Type: "string"}
	}
	for _, value := range p.Enum {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}
