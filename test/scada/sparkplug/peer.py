"""Reads and writes Sparkplug B with pysparkplug, one JSON request a line."""

import base64
import json
import sys

import pysparkplug as psp
from google.protobuf.json_format import MessageToDict, ParseDict
from pysparkplug._protobuf import Payload

CLASSES = {kind.__name__.upper(): kind for kind in (psp.NBirth, psp.NData, psp.NDeath, psp.DBirth, psp.DData, psp.DDeath)}
births = {}


def decode(host, topic, payload):
    """Data is resolved against the last birth that this host saw. `wire` holds the fields just as they came."""
    raw = base64.b64decode(payload)
    parts = psp.Topic.from_str(topic)
    verb, key = str(parts.message_type), (host, parts.device_id)
    message = CLASSES[verb].decode(raw, birth=births.get(key))
    if verb.endswith("BIRTH"):
        births[key] = message
    metrics = [message.bd_seq_metric] if verb == "NDEATH" else getattr(message, "metrics", [])
    wire = MessageToDict(Payload.FromString(raw))
    return {
        "verb": verb,
        "device": parts.device_id,
        "seq": getattr(message, "seq", None),
        "values": {metric.name: metric.value for metric in metrics},
        "metrics": {metric.name: fields for metric, fields in zip(metrics, wire.get("metrics", []))},
        "wire": wire,
    }


def encode(payload):
    return base64.b64encode(ParseDict(payload, Payload()).SerializeToString()).decode()


for line in sys.stdin:
    request = json.loads(line)
    try:
        answer = {"result": encode(request["encode"]) if "encode" in request else decode(**request)}
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer, default=lambda time: time.isoformat()), flush=True)
