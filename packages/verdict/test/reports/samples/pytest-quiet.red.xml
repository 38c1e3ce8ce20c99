<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="1" tests="5" time="0.036" timestamp="2027-01-02T19:04:21.306159+00:00" hostname="host"><testcase classname="tests.test_calc" name="test_adds[1-2]" time="0.001" /><testcase classname="tests.test_calc" name="test_adds[1-0]" time="0.000" /><testcase classname="tests.test_calc" name="test_subtracts[3 - 1]" time="0.001"><failure message="assert 4 == 2&#10; +  where 4 = sub(3, 1)">text = '3 - 1'

    @pytest.mark.parametrize('text', ['3 - 1'])
    def test_subtracts(text):
&gt;       assert sub(3, 1) == 2
E       assert 4 == 2
E        +  where 4 = sub(3, 1)

tests/test_calc.py:10: AssertionError</failure></testcase><testcase classname="tests.test_calc.TestDivision" name="test_divides" time="0.000"><failure message="TypeError: cannot divide">self = &lt;test_calc.TestDivision object at 0x7f3bae97fbc0&gt;

    def test_divides(self):
&gt;       assert div(4, 2) == 2
               ^^^^^^^^^

tests/test_calc.py:14: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

a = 4, b = 2

    def div(a, b):
&gt;       raise TypeError("cannot divide")
E       TypeError: cannot divide

calc.py:6: TypeError</failure></testcase><testcase classname="tests.test_calc" name="test_rounds" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/project/tests/test_calc.py:16: unconditional skip</skipped></testcase></testsuite></testsuites>