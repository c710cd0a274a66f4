package spark

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds what spark-submit makes of its command line, before it builds any pod.

var (
	mainClassRule = report.Declare(report.Rule{
		ID: "spark.main-class", Stage: report.Launch,
		Summary: "There is a main file, and a local:// one that ends in neither .py nor .R has a mainClass. " +
			"spark-submit cannot look inside the image.",
		Remedy:  "Set mainClass.",
		Example: "# SparkApplication\nspec: {type: Scala, mainApplicationFile: 'local:///opt/jobs/etl.jar'}",
	})
	packageRule = report.Declare(report.Rule{
		ID: "spark.package", Stage: report.Launch,
		Summary: "A package is group:artifact:version.",
		Remedy:  "Write all three parts, such as org.apache.hadoop:hadoop-aws:3.4.1.",
		Example: "# SparkApplication\nspec: {deps: {packages: ['org.apache.hadoop:hadoop-aws']}}",
	})
	javaOptionsRule = report.Declare(report.Rule{
		ID: "spark.java-options", Stage: report.Launch,
		Summary: "Java options hold no -Xmx, and the driver's close their quotes. " +
			"For the executors' it is a warning, as is -Dspark.",
		Remedy:  "Set the heap with memory, and Spark's properties in sparkConf.",
		Example: "# SparkApplication\nspec: {driver: {javaOptions: -Xmx4g}}",
	})
	fileRule = report.Declare(report.Rule{
		ID: "spark.file.no-scheme",
		Summary: "A file has a scheme other than file://, or there is an upload path. " +
			"Spark looks for a bare path on the operator's own pod.",
		Remedy:  "Write local:// before a path inside your image.",
		Example: "# SparkApplication\nspec: {mainApplicationFile: /opt/jobs/etl.py}",
	})
	fileSpaceRule = report.Declare(report.Rule{
		ID: "spark.file.space", Stage: report.Launch,
		Summary: "A file's URI has no space in it.",
		Remedy:  "Write %20, or rename the file.",
		Example: "# SparkApplication\nspec: {mainApplicationFile: 'local:///opt/jobs/daily etl.py'}",
	})
	retriesRule = report.Declare(report.Rule{
		ID:      "spark.restart.no-retries",
		Summary: "OnFailure comes with a number of retries. Without one, the operator never retries.",
		Remedy:  "Set onFailureRetries.",
		Example: "# SparkApplication\n" +
			"spec: {restartPolicy: {onFailureRetries: null, onSubmissionFailureRetries: null}}",
	})
)

// Spark tells an application's language by its main file. The operator does not pass type on.
func (a *application) isPython() bool {
	return strings.HasSuffix(a.spec.GetMainApplicationFile(), ".py")
}

func (a *application) isJVM() bool {
	file := a.spec.GetMainApplicationFile()
	return !a.isPython() && !strings.HasSuffix(file, ".R") && !strings.HasSuffix(file, ".r")
}

func (a *application) validateSubmission() {
	if policy := a.spec.GetRestartPolicy(); policy.GetType() == "OnFailure" && policy.OnFailureRetries == nil {
		a.at.Child("restartPolicy").Child("onFailureRetries").Report(retriesRule,
			"with no onFailureRetries, a failed run is never retried; add a count")
	}
	for i, packages := range a.spec.GetDeps().GetPackages() {
		validatePackages(a.at.Child("deps").Child("packages").Index(i), packages)
	}
	if a.spec.GetMode() == "client" {
		return
	}
	a.validateMain()
	if address := a.conf("spark.driver.bindAddress"); address.given {
		address.at.OnKey().Report(confValueRule,
			"on Kubernetes Spark binds the driver to its pod's address, and refuses any other; remove the key")
	}
	a.validateFiles()
}

func (a *application) validateMain() {
	file, at := a.spec.GetMainApplicationFile(), a.at.Child("mainApplicationFile")
	switch {
	case a.isPython() && a.spec.GetPythonVersion() == "2":
		a.at.Child("pythonVersion").Lenient().Suggest(confValueRule, `"3"`,
			"spark-submit from 3.1 to 4.0 refuses Python 2; write \"3\", or remove the field")
	case file == "":
		at.Report(mainClassRule,
			"the main file is empty; name one, or write spark-internal for a mainClass that is on the class path")
	case !a.isJVM() || a.spec.MainClass != nil || !at.Intact() || report.Placeholder(file) != "":
	case strings.HasPrefix(file, "local:"):
		a.at.Child("mainClass").Report(mainClassRule,
			"Spark takes the main file for a jar, and cannot look inside the image for its main class; add mainClass")
	}
}

// validatePackages checks a list between commas. It is not echoed, since a URL with a password may stand there.
func validatePackages(at report.Field, packages string) {
	if packages == "" {
		return
	}
	isBlank := func(part string) bool { return strings.TrimSpace(part) == "" }
	for one := range strings.SplitSeq(strings.TrimRight(packages, ","), ",") {
		parts := strings.Split(strings.TrimRight(strings.ReplaceAll(one, "/", ":"), ":"), ":")
		if len(parts) != 3 || slices.ContainsFunc(parts, isBlank) {
			at.Report(packageRule, "a package has three parts; write each as group:artifact:version")
			return
		}
	}
}

func (r *role) validateJavaOptions() {
	r.validateOptions(r.property(r.keys.javaOptions, typed(r.at, "javaOptions", r.javaOptions)))
	r.validateOptions(r.conf(r.keys.defaultJavaOptions))
}

func (r *role) validateOptions(options setting) {
	const maxHeap = "Spark does not start with -Xmx among the %s's Java options; remove it, and set memory"
	switch {
	case r.name == driver:
		setsHeap, closed := scanOptions(options.text)
		if !closed {
			options.at.Report(javaOptionsRule,
				"the options end inside quotes or after a backslash, so spark-submit cannot split them; close "+
					"the quotes")
		} else if setsHeap {
			options.at.Report(javaOptionsRule, maxHeap, r.name)
		}
	case strings.Contains(options.text, "-Xmx"):
		options.at.Lenient().Report(javaOptionsRule, maxHeap, r.name)
	case strings.Contains(options.text, "-Dspark"):
		options.at.Lenient().Report(javaOptionsRule,
			"Spark does not start with -Dspark among the executor's Java options; move that to sparkConf")
	}
}

// scanOptions reads words as a shell would. It reports whether one starts with -Xmx, and whether they end outside any
// quote or escape.
func scanOptions(options string) (setsHeap, closed bool) {
	var word []byte
	var open rune
	escaped := false
	for _, c := range options {
		switch {
		case escaped:
			word, escaped = utf8.AppendRune(word, c), false
		case c == '\\' && open != '\'':
			escaped = true
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case open == 0 && unicode.IsSpace(c):
			word = word[:0]
		default:
			word = utf8.AppendRune(word, c)
		}
		setsHeap = setsHeap || string(word) == "-Xmx"
	}
	return setsHeap, open == 0 && !escaped
}

func (a *application) validateFiles() {
	a.validateFile(a.at.Child("mainApplicationFile"), a.spec.GetMainApplicationFile())
	if deps := a.spec.GetDeps(); deps != nil {
		at := a.at.Child("deps")
		a.validateFileLists(at.Child("jars"), deps.GetJars())
		a.validateFileLists(at.Child("files"), deps.GetFiles())
		a.validateFileLists(at.Child("pyFiles"), deps.GetPyFiles())
		a.validateFileLists(at.Child("archives"), deps.GetArchives())
	}
}

// validateFileLists reports the first bad file in each item, which may list several between commas.
func (a *application) validateFileLists(at report.Field, lists []string) {
	for i, list := range lists {
		for path := range strings.SplitSeq(list, ",") {
			isValid := a.validateFile(at.Index(i), path)
			if !isValid {
				break
			}
		}
	}
}

// validateFile echoes no path: a URI may hold a password, and a comma in that makes its rest look like a path.
func (a *application) validateFile(at report.Field, path string) bool {
	bare, isFile := strings.CutPrefix(path, "file://")
	// spark-internal is Spark's word for "no file".
	if bare == "" || path == "spark-internal" || report.Placeholder(path) != "" {
		return true
	}
	if strings.Contains(path, "://") && strings.Contains(path, " ") {
		at.Report(fileSpaceRule,
			"a file here has a space, so Spark does not read it as a URI; remove it, or write %%20")
		return false
	}
	hasOtherScheme := !isFile && strings.Contains(path, ":")
	if hasOtherScheme || a.conf("spark.kubernetes.file.upload.path").given {
		return true
	}
	meant, fault := "", "has no scheme"
	if isFile {
		fault = "starts with file://"
	}
	if bare[0] == '/' && !strings.ContainsAny(bare, "@?") {
		meant = "local://" + bare
	}
	at.Suggest(fileRule, meant,
		"a file here %s, so Spark looks for it on the operator's pod; write local:// for a file in your image", fault)
	return false
}
