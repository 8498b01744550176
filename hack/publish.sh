#!/bin/sh
# Publishes what `make image dist` built. The release workflow runs this from the repository's root.
set -eu

usage="usage: hack/publish.sh IMAGE TAG"
image=${1:?$usage}
tag=${2:?$usage}
: "${GH_TOKEN:?}" "${GITHUB_ACTOR:?}"
version=${tag#v}
registry=${image%%/*}
chart=dist/gputriage-$version.tgz
PATH=$PWD/.tools/env/bin:$PATH

set -- "dist/gputriage-$version-py3-none-any.whl" "dist/gputriage-$version.tar.gz" "$chart"
for file; do
    [ -f "$file" ] || { echo "error: $file is missing; run make dist" >&2; exit 1; }
done

log_in() {
    printf %s "$GH_TOKEN" | "$@" login "$registry" --username "$GITHUB_ACTOR" --password-stdin
}
log_in docker
log_in helm registry

# Each of these refers to those before it, so a failure never leaves a chart without its image.
docker push "$image:$version"
helm push "$chart" "oci://$image/charts"
gh release create "$tag" "$@" --verify-tag --title "gputriage $version" --notes "\
The image is \`$image:$version\`. Before you upgrade, read CHANGELOG.md. To install the operator:

    helm install gputriage oci://$image/charts/gputriage --version $version \\
        -n gputriage --create-namespace -f values.yaml"
