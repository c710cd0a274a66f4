// Command openapi is a protoc plugin that describes the REST routes as OpenAPI 3.
//
// The usual generators describe protobuf's JSON. Our routes take a Kubernetes object as its manifest is written, and a
// file as it is.
package main

import (
	"encoding/json"
	"strings"

	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/types/pluginpb"
)

type document struct {
	OpenAPI string `json:"openapi"`
	Info    info   `json:"info"`
	// Paths holds the operations by path and by method.
	Paths      map[string]map[string]operation `json:"paths"`
	Components components                      `json:"components"`
}

type info struct {
	Title       string `json:"title"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

type components struct {
	Schemas map[string]*schema `json:"schemas"`
}

func main() {
	protogen.Options{}.Run(func(plugin *protogen.Plugin) error {
		plugin.SupportedFeatures = uint64(pluginpb.CodeGeneratorResponse_FEATURE_PROTO3_OPTIONAL)
		encoder := json.NewEncoder(plugin.NewGeneratedFile("openapi.swagger.json", ""))
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "\t")
		return encoder.Encode(describe(plugin.Files))
	})
}

func describe(files []*protogen.File) document {
	all := schemas{byName: map[string]*schema{}, quantities: findQuantities(files)}
	d := document{OpenAPI: "3.0.3", Paths: map[string]map[string]operation{}, Components: components{all.byName}}
	status := all.ofMessage(findMessage(files, "google.rpc.Status"))
	for _, file := range files {
		for _, service := range file.Services {
			version := string(file.Desc.Package().Name())
			d.Info = info{Title: "validatord", Version: version, Description: text(service.Comments)}
			for _, method := range service.Methods {
				d.addRoute(all, method, status)
			}
		}
	}
	return d
}

func findMessage(files []*protogen.File, name string) *protogen.Message {
	for _, file := range files {
		for _, message := range file.Messages {
			if string(message.Desc.FullName()) == name {
				return message
			}
		}
	}
	return nil
}

// text returns a comment as one line.
func text(comments protogen.CommentSet) string {
	return strings.Join(strings.Fields(string(comments.Leading)), " ")
}
