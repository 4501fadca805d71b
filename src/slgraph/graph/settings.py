"""The configuration of the private server: loopback only, silent, and small on disk."""

import json

import psutil

from slgraph.cypher.library import style_rules

GIGABYTE = 1 << 30


def heap_megabytes() -> int:
    return min(3 * GIGABYTE, psutil.virtual_memory().total // 4) >> 20


def neo4j_settings(bolt_port: int, http_port: int) -> dict[str, str]:
    bolt, http = f"127.0.0.1:{bolt_port}", f"127.0.0.1:{http_port}"
    return {
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.enabled": "true",
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.http.x_forward.enabled": "false",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.fleet_manager.enabled": "false",
        "server.fleet_discovery.enabled": "false",
        # Browser otherwise calls outside hosts, even with telemetry off.
        "dbms.security.http_static_content_security_policy_header": (
            f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{bolt}"
        ),
        # Browser otherwise adds every link between the nodes of a picture, which hides the ones that were asked for.
        "browser.post_connect_cmd": f"config {{autoComplete: false}};style {json.dumps(style_rules())}",
        # LOAD CSV otherwise reads local files and fetches URLs, in a read-only session too.
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        # Transaction logs otherwise grow by gigabytes, and recovery after a crash takes minutes.
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "64m",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.checkpoint": "VOLUME",
        "db.checkpoint.interval.volume": "128m",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
        "server.memory.pagecache.size": f"{heap_megabytes() * 2 // 3}m",
    }
