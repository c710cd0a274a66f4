groups:
  - name: validatord
    rules:
      - alert: ValidatordAbsent
        expr: absent(validatord_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of validatord is being scraped.
      - alert: ValidatordPanics
        expr: increase(validatord_panics_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} recovered from a panic. Its log has the stack."
      - alert: ValidatordShedding
        expr: rate(validatord_shed_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is refusing requests. Add replicas, or raise the limits on those in flight."
      - alert: ValidatordSlow
        expr: |
          histogram_quantile(0.99, sum by (le, method) (
            rate(validatord_request_duration_seconds_bucket{
              method=~"Admission|ValidateLabels|ValidateSelector|ValidateJob|ValidateProvisioning"
            }[5m])
          )) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One in a hundred {{ $labels.method }} calls takes over 100 ms. Look for CPU throttling."
      - alert: ValidatordCertificateExpiring
        expr: validatord_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} expires within a week, and has not been renewed."
      - alert: ValidatordWouldDeny
        expr: sum(increase(validatord_admission_reviews_total{decision="warned"}[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: The webhook would have denied an object, were it not in warn mode. Its log says which, and why.
      - alert: ValidatordQuotasStale
        expr: validatord_quota_cache_stale_seconds > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has lost its watch on ResourceQuotas, and does not enforce them."
