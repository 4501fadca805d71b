import pytest
import trustme

import slgraph
from slgraph.graph.server import LocalServer
from slgraph.simulate.demo_data import DEMO, write_demo


class TlsServer(LocalServer):
    def configuration(self, bolt, http):
        policy = {"enabled": "true", "base_directory": self.home / "tls", "client_auth": "NONE"}
        settings = {f"dbms.ssl.policy.bolt.{key}": value for key, value in policy.items()}
        return super().configuration(bolt, http) | settings | {"server.bolt.tls_level": "REQUIRED"}


def test_routing_over_tls(tmp_path, monkeypatch):
    server, authority = TlsServer(tmp_path), trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    (tmp_path / "tls").mkdir()
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "tls" / "public.crt")
    certificate.private_key_pem.write_to_path(tmp_path / "tls" / "private.key")
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    try:
        server.start()
        login = {"uri": server.uri.replace("bolt", "neo4j+s"), "username": "neo4j", "password": server.password}
        with pytest.raises(slgraph.DatabaseError, match="certificate"):
            slgraph.connect(**login)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        with slgraph.connect(**login) as graph:
            slgraph.load(graph, write_demo(tmp_path, [own for own in DEMO if own[0] in ("sgd-features", "biomart")]))
            assert slgraph.query(graph, "paralog-partners", gene="YSIM1")["partner"].tolist() == ["YSIM2"]
    finally:
        server.stop()
