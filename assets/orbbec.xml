<?xml version="1.0" encoding="UTF-8"?>
<!-- Left to itself, Orbbec's SDK searches the network for cameras, and writes logs into the working folder. -->
<Config>
    <ConfigStandardVersion>1.1</ConfigStandardVersion>
    <Log>
        <FileLogLevel>5</FileLogLevel>
        <ConsoleLogLevel>4</ConsoleLogLevel>
    </Log>
    <Device>
        <EnumerateNetDevice>false</EnumerateNetDevice>
    </Device>
</Config>
