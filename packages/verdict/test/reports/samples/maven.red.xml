<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.CalcTest" time="0.078" tests="5" errors="1" skipped="1" failures="1">
  <properties/>
  <testcase name="addsZero" classname="demo.CalcTest" time="0.004"/>
  <testcase name="rounds" classname="demo.CalcTest" time="0">
    <skipped/>
  </testcase>
  <testcase name="adds" classname="demo.CalcTest" time="0"/>
  <testcase name="subtracts" classname="demo.CalcTest" time="0.003">
    <failure message="expected:&lt;2&gt; but was:&lt;4&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<2> but was:<4>
	at demo.CalcTest.subtracts(CalcTest.java:7)
]]></failure>
  </testcase>
  <testcase name="divides" classname="demo.CalcTest" time="0.001">
    <error message="cannot divide" type="java.lang.IllegalStateException">java.lang.IllegalStateException: cannot divide
	at demo.CalcTest.divides(CalcTest.java:8)
</error>
  </testcase>
</testsuite>