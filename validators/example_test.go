package validators_test

import (
	"context"
	"fmt"
	"log"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

func Example() {
	v := validators.New(validators.Limits{})
	response, err := v.ValidateLabels(context.Background(), &validatordv1.ValidateLabelsRequest{
		Labels: map[string]string{"team": "data science"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, violation := range response.GetViolations() {
		fmt.Println(violation.GetRule(), violation.GetField(), violation.GetSuggestion())
	}
	// Output: label.value labels[team] data-science
}
