<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.CalcTest" tests="5" skipped="1" failures="0" errors="0" timestamp="2027-01-02T19:05:31" hostname="host" time="0.002">
  <properties/>
  <testcase name="addsZero" classname="demo.CalcTest" time="0.001"/>
  <testcase name="rounds" classname="demo.CalcTest" time="0.001">
    <skipped/>
  </testcase>
  <testcase name="adds" classname="demo.CalcTest" time="0.0"/>
  <testcase name="subtracts" classname="demo.CalcTest" time="0.0"/>
  <testcase name="divides" classname="demo.CalcTest" time="0.0"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
