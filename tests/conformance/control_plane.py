"""A real control plane on loopback. No kubelet runs, so "scheduled" is as far as a pod gets."""

import contextlib
import http.client
import json
import os
import re
import socket
import ssl
import subprocess
import time

CONTROLLERS = "deployment,replicaset,statefulset,daemonset,job,resource-claim-controller,resourcequota"
CLUSTER_SCOPED = ("Namespace", "Node", "DeviceClass", "ResourceSlice", "DeviceTaintRule")


def minor_version():
    said = subprocess.run(["kube-apiserver", "--version"], capture_output=True, text=True, check=True).stdout
    return int(re.search(r"v1\.(\d+)", said)[1])


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class ControlPlane:
    def __init__(self, home, gates, served, admission_plugins):
        self.admission_plugins = admission_plugins
        self.home, self.gates, self.served = home, gates, served
        self.port, self.token = _free_port(), os.urandom(16).hex()
        self.kubeconfig = home / "kubeconfig"
        self.processes = []

    def start(self):
        home, etcd, peer = self.home, *(f"http://127.0.0.1:{_free_port()}" for _ in range(2))
        subprocess.run(["openssl", "genrsa", "-out", home / "sa.key", "2048"], check=True, capture_output=True)
        (home / "tokens").write_text(f"{self.token},admin,1,system:masters\n")
        cluster = {"server": f"https://127.0.0.1:{self.port}", "insecure-skip-tls-verify": True}
        parts = {"cluster": cluster, "user": {"token": self.token}, "context": {"cluster": "c", "user": "c"}}
        listed = {f"{key}s": [{"name": "c", key: value}] for key, value in parts.items()}
        self.kubeconfig.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "c", **listed}))
        gates = [f"--feature-gates={self.gates}"] if self.gates else []
        self._spawn(
            *("etcd", f"--data-dir={home}/etcd", "--unsafe-no-fsync", f"--initial-cluster=default={peer}"),
            *(f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
            *(f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"),
        )
        self._spawn(
            *("kube-apiserver", f"--etcd-servers={etcd}", f"--secure-port={self.port}", f"--cert-dir={home}/certs"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
            *(
                f"--token-auth-file={home}/tokens",
                "--service-account-issuer=local",
                "--service-cluster-ip-range=10.96.0.0/16",
            ),
            *(f"--service-account-key-file={home}/sa.key", f"--service-account-signing-key-file={home}/sa.key"),
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
            *(f"--enable-admission-plugins={name}" for name in self.admission_plugins),
            "--runtime-config=" + ",".join(f"resource.k8s.io/{version}=true" for version in self.served),
            *gates,
        )
        self.until(self._is_ready, "the API server to start")
        client = [f"--kubeconfig={self.kubeconfig}", "--leader-elect=false", "--secure-port=0", *gates]
        client += ["--kube-api-qps=500", "--kube-api-burst=500"]
        self._spawn("kube-controller-manager", f"--controllers={CONTROLLERS}", *client)
        self._spawn("kube-scheduler", *client)

    def _spawn(self, *command):
        with (self.home / f"{command[0]}.log").open("wb") as log:
            self.processes.append(subprocess.Popen(command, stdout=log, stderr=log))

    def stop(self):
        for process in reversed(self.processes):
            process.kill()
            process.wait()

    def _is_ready(self):
        with contextlib.suppress(OSError):
            return self.call("GET", "/readyz")[0] == self.call("GET", "/api/v1/namespaces/default")[0] == 200

    def until(self, condition, what, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            for process in self.processes:
                assert process.poll() is None, (self.home / f"{process.args[0]}.log").read_text()[-3000:]
            assert time.monotonic() < deadline, f"timed out waiting for {what}"
            time.sleep(0.25)

    def call(self, method, path, body=None, media="application/json"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the server made its certificate a moment ago
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with contextlib.closing(http.client.HTTPSConnection("127.0.0.1", self.port, context=context)) as connection:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": media}
            connection.request(method, path, body and json.dumps(body), headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode()

    def path(self, api_version, kind, namespace=None):
        plural = kind.lower() + ("es" if kind.endswith("s") else "s")
        scope = f"/namespaces/{namespace}" if namespace and kind not in CLUSTER_SCOPED else ""
        return f"/{'apis' if '/' in api_version else 'api'}/{api_version}{scope}/{plural}"

    def post(self, item, dry_run=False):
        """The server's refusal, or an empty string."""
        path = self.path(item["apiVersion"], item["kind"], item["metadata"].get("namespace", "default"))
        status, text = self.call("POST", f"{path}?fieldValidation=Strict" + "&dryRun=All" * dry_run, item)
        return "" if status == 201 else json.loads(text)["message"]

    def create(self, items):
        for item in items:
            assert self.post(item) == ""

    def items(self, api_version, kind):
        listed = json.loads(self.call("GET", self.path(api_version, kind))[1])["items"]
        return [{"apiVersion": api_version, "kind": kind, **item} for item in listed]

    def kubectl(self, *args, stdin=""):
        command = ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.home}/cache", *map(str, args)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True)

    def settled_pods(self, quiet=2.0, at_least=0):
        """The pods, once none has changed for `quiet` seconds."""
        last = {"state": None, "since": 0.0, "pods": []}

        def is_quiet():
            pods = last["pods"] = self.items("v1", "Pod")
            state = [
                (pod["spec"].get("nodeName"), len(pod["status"].get("conditions", ())), len(pod["status"]))
                for pod in pods
            ]
            if state != last["state"]:
                last.update(state=state, since=time.monotonic())
            time.sleep(len(pods) / 1000)
            return len(pods) >= at_least and time.monotonic() - last["since"] > quiet

        self.until(is_quiet, "the pods to settle", seconds=600)
        self.until(lambda: all(process.poll() is None for process in self.processes), "nothing")
        return last["pods"]

    def wipe(self):
        """Remove the workloads and claims. Nothing else would finish deleting them."""
        kinds = {
            "apps/v1": ["Deployment", "ReplicaSet", "DaemonSet"],
            "batch/v1": ["Job"],
            "v1": ["Pod", "ResourceQuota"],
        }
        kinds["resource.k8s.io/v1"] = ["ResourceClaimTemplate", "ResourceClaim"]

        def is_empty():
            found = [item for version, names in kinds.items() for kind in names for item in self.items(version, kind)]
            for item in found:
                folder = self.path(item["apiVersion"], item["kind"], item["metadata"]["namespace"])
                path = f"{folder}/{item['metadata']['name']}"
                self.call("DELETE", f"{path}?gracePeriodSeconds=0&propagationPolicy=Background")
                self.call("PATCH", path, {"metadata": {"finalizers": None}}, "application/merge-patch+json")
            return not found

        self.until(is_empty, "the workloads to go")


@contextlib.contextmanager
def running(home, gates="", served=("v1",), admission_plugins=()):
    plane = ControlPlane(home, gates, served, admission_plugins)
    try:
        plane.start()
        yield plane
    finally:
        plane.stop()
