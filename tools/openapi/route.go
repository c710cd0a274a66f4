package main

import (
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/proto"
)

type operation struct {
	ID         string              `json:"operationId"`
	Tags       []string            `json:"tags"`
	Summary    string              `json:"summary"`
	Parameters []parameter         `json:"parameters,omitempty"`
	Body       *payload            `json:"requestBody,omitempty"`
	Responses  map[string]*payload `json:"responses"`
}

type parameter struct {
	Name   string  `json:"name"`
	In     string  `json:"in"`
	Schema *schema `json:"schema"`
}

// payload is a request's body or a response.
type payload struct {
	Description string `json:"description"`
	Required    bool   `json:"required,omitempty"`
	// Content is by media type.
	Content map[string]content `json:"content"`
}

type content struct {
	Schema *schema `json:"schema"`
}

func asJSON(description string, s *schema) *payload {
	return &payload{Description: description, Content: map[string]content{"application/json": {s}}}
}

// addRoute describes a method, if it has a route. status is what a refused request gets.
func (d *document) addRoute(all schemas, method *protogen.Method, status *schema) {
	route, _ := proto.GetExtension(method.Desc.Options(), annotations.E_Http).(*annotations.HttpRule)
	if route == nil {
		return
	}
	o := operation{
		ID: method.Parent.GoName + "_" + method.GoName, Tags: []string{method.Parent.GoName},
		Summary: text(method.Comments),
		Responses: map[string]*payload{
			"200":     asJSON("The request was answered.", all.ofMessage(method.Output)),
			"default": asJSON("The request is wrong (400), is over a limit (413), or was shed (429).", status),
		},
	}
	if route.GetBody() == "*" {
		o.Body = asJSON(text(method.Input.Comments), all.ofMessage(method.Input))
		o.Body.Required = true
	} else {
		o.addFileAndQuery(all, method.Input, route.GetBody())
	}
	if route.GetGet() != "" {
		d.Paths[route.GetGet()] = map[string]operation{"get": o}
	} else {
		d.Paths[route.GetPost()] = map[string]operation{"post": o}
	}
}

// addFileAndQuery describes a request whose fields go in the query, but for the one that holds a file.
func (o *operation) addFileAndQuery(all schemas, request *protogen.Message, fileField string) {
	for _, field := range request.Fields {
		if string(field.Desc.Name()) != fileField {
			o.Parameters = append(o.Parameters, parameter{field.Desc.JSONName(), "query", all.ofField(field)})
			continue
		}
		o.Body = &payload{
			Description: text(field.Comments), Required: true,
			Content: map[string]content{"application/octet-stream": {&schema{Type: "string", Format: "binary"}}},
		}
	}
}
