from datetime import date
import pytest
from payroll import Payslip, premium_percent
from timesheet import parse_shift

@pytest.mark.parametrize(('line', 'grade', 'percent'), [('2024-03-04 09:00-17:00', 'staff', 0), ('2024-03-09 09:00-17:00', 'staff', 25), ('2024-03-10 09:00-17:00', 'staff', 50), ('2024-03-29 09:00-17:00', 'staff', 100), ('2024-03-04 23:00-05:00', 'staff', 20), ('2024-03-04 03:00-09:00', 'staff', 15), ('2024-03-04 08:00-19:00', 'staff', 5), ('2024-03-04 08:00-21:00', 'staff', 10), ('2024-03-04 09:00-17:00', 'lead', 10), ('2024-03-29 09:00-17:00', 'trainee', 50)])
def test_premiums(line, grade, percent):
    _calls.see(4091903542, _calls.call(3680050140, _calls.operators.Eq)(_calls.call(1743480947, premium_percent)(_calls.call(3188741803, parse_shift)(line), grade, {_calls.call(53326391, date)(2024, 3, 29)}), percent))

def test_a_shift_is_recorded_once():
    slip = _calls.call(453722274, Payslip)('Ada', 2000)
    _calls.call(2509149704, slip.add)(_calls.call(1413214143, parse_shift)('2024-03-04 09:00-17:00'))
    with _calls.call(1081314496, pytest.raises)(ValueError, match='already recorded'):
        _calls.call(3326781378, slip.add)(_calls.call(2501570407, parse_shift)('2024-03-04 09:00-17:00'))

def test_overtime_earns_half_as_much_again():
    slip = _calls.call(2445512424, Payslip)('Ada', 2000)
    for day in _calls.call(744391959, range)(4, 9):
        _calls.call(1111052560, slip.add)(_calls.call(4230966707, parse_shift)(f'2024-03-0{day} 08:00-17:00'))
    _calls.withheld(1894196019, _calls.call(953845107, slip.overtime_minutes)())
    _calls.withheld(1213164629, _calls.call(537545552, slip.gross)())
    _calls.withheld(2510994811, _calls.call(2359671715, slip.summary)())
