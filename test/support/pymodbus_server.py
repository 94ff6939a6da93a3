"""A pymodbus server, steered by one JSON request and one JSON answer per line of stdin and stdout."""

import asyncio
import json
import sys

from pymodbus import FramerType
from pymodbus.constants import ExcCodes
from pymodbus.server import ModbusSerialServer, ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

READ_FUNCTION = {"coil": 1, "discrete": 2, "holding": 3, "input": 4}
BIT_TABLES = ("coil", "discrete")


def blocks(table, contents):
    # pymodbus wants something in every table, so an unused one gets an address that no test reads.
    runs = {int(at): run if isinstance(run, list) else [run] for at, run in (contents or {65000: 0}).items()}
    if table in BIT_TABLES:
        return [SimData(at, values=[bool(bit) for bit in run], datatype=DataType.BITS) for at, run in runs.items()]
    return [SimData(at, values=run, datatype=DataType.REGISTERS) for at, run in runs.items()]


def checked(result):
    if isinstance(result, ExcCodes):
        raise LookupError(result.name)
    return result


class Peer:
    def __init__(self, way, port, units):
        self.port = port
        self.way = way
        self.devices = [
            SimDevice(int(unit), simdata=tuple(blocks(table, tables.get(table)) for table in READ_FUNCTION))
            for unit, tables in units.items()
        ]
        self.server = None
        self.received = []

    def record(self, sending, pdu):
        if not sending:
            request = {"unit": pdu.dev_id, "function": pdu.function_code, "address": pdu.address}
            if pdu.function_code in READ_FUNCTION.values():
                request["count"] = pdu.count
            else:
                request["values"] = list(pdu.bits if pdu.function_code in (5, 15) else pdu.registers)
            self.received.append(request)
        return pdu

    async def start(self):
        options = {"ignore_missing_devices": True, "trace_pdu": self.record}
        if self.way == "serial":
            server = ModbusSerialServer(self.devices, port=self.port, baudrate=9600, **options)
        else:
            framer = FramerType.SOCKET if self.way == "tcp" else FramerType.RTU
            server = ModbusTcpServer(self.devices, framer=framer, address=("127.0.0.1", int(self.port)), **options)
        if self.server:
            server.context = self.server.context
        self.server = server
        await server.serve_forever(background=True)

    async def stop(self):
        await self.server.shutdown()

    async def get(self, unit, table, address, count):
        return checked(await self.server.context.async_getValues(unit, READ_FUNCTION[table], address, count))

    async def set(self, unit, table, address, values):
        checked(await self.server.context.async_setValues(unit, READ_FUNCTION[table], address, values))

    async def requests(self):
        return self.received


async def main():
    peer = Peer(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))
    while line := await asyncio.to_thread(sys.stdin.readline):
        method, *args = json.loads(line)
        try:
            answer = {"result": await getattr(peer, method)(*args)}
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), flush=True)


asyncio.run(main())
