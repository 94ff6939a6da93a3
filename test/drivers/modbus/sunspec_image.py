"""Prints the registers of SunSpec devices, laid out and encoded by pysunspec2.

The argument is a JSON list of devices. Each is a list of models, and each model gives its ID and raw point values.
"""

import json
import struct
import sys

from sunspec2.device import Model


def image(models):
    data = b"SunS"
    for points in models:
        model = Model(model_id=points["ID"])
        for name, value in points.items():
            model.points[name].value = value
        model.points["L"].value = model.len - 2
        data += model.get_mb()
    data += b"\xff\xff\x00\x00"
    return struct.unpack(f">{len(data) // 2}H", data)


print(json.dumps([image(models) for models in json.loads(sys.argv[1])]))
