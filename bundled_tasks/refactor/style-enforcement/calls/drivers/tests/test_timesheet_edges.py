from datetime import date
import pytest
from timesheet import Shift, format_duration, parse_shift, weekly_minutes

def test_spacing_and_leading_zeros_are_free():
    shift = _calls.call(3382728200, parse_shift)(line='  2023-12-31\t0:05-23:59  ')
    _calls.see(612929890, _calls.call(4270510696, _calls.operators.Eq)(shift, _calls.call(611169152, Shift)(day=_calls.call(1078778408, date)(2023, 12, 31), start=5, end=1439, unpaid_break=0)))

@pytest.mark.parametrize(('line', 'message'), [('', "not a shift: ''"), ('2025-01-06 9:00-10:00 5 x', "not a shift: '2025-01-06 9:00-10:00 5 x'"), ('2025-01-06 24:00-10:00', "not a time of day: '24:00'"), ('2025-01-06 09:00-10:60', "not a time of day: '10:60'"), ('2025-01-06 09:00-10:000', "not a time of day: '10:000'"), ('2025-01-06 09:00', "not a time of day: ''")])
def test_errors_quote_what_was_wrong(line, message):
    with _calls.call(122334175, pytest.raises)(ValueError) as caught:
        _calls.call(3406792183, parse_shift)(line)
    _calls.see(2961967464, _calls.call(1787710050, _calls.operators.Eq)(_calls.call(2872221433, str)(caught.value), message))

@pytest.mark.parametrize('line', ['2025-02-30 9:00-10:00', '2025-02-03 9:00-10:00 x'])
def test_bad_dates_and_breaks_are_refused(line):
    with _calls.call(1547991037, pytest.raises)(ValueError):
        _calls.call(3180678549, parse_shift)(line)

@pytest.mark.parametrize(('start', 'end', 'pause', 'paid'), [(600, 600, 0, 0), (600, 620, 30, 0), (1439, 0, 0, 1), (1200, 240, 25, 455)])
def test_paid_time_is_never_negative(start, end, pause, paid):
    _calls.see(3719561015, _calls.call(129088573, _calls.operators.Eq)(_calls.call(3280633670, _calls.call(574101716, Shift)(_calls.call(732632097, date)(2025, 1, 6), start, end, pause).paid_minutes)(), paid))

def test_weeks_start_on_monday_and_come_in_order():
    days = [_calls.call(2911478164, date)(2025, 1, 6), _calls.call(1797167444, date)(2025, 1, 5), _calls.call(1383471181, date)(2024, 12, 30)]
    weeks = _calls.call(3593414853, weekly_minutes)(shifts=(_calls.call(4053300125, Shift)(day, 1380, 60, 10) for day in days))
    _calls.see(2689828042, _calls.call(2052179904, _calls.operators.Eq)(_calls.call(587439886, list)(_calls.call(299848969, weeks.items)()), [(_calls.call(4182934528, date)(2024, 12, 30), 220), (_calls.call(3624290597, date)(2025, 1, 6), 110)]))
    _calls.withheld(1881154304, _calls.call(1421953107, weekly_minutes)([]))

@pytest.mark.parametrize(('minutes', 'text'), [(0, '0h00'), (59, '0h59'), (60, '1h00'), (6001, '100h01')])
def test_durations_do_not_wrap(minutes, text):
    _calls.see(3268573033, _calls.call(416298083, _calls.operators.Eq)(_calls.call(3982417585, format_duration)(minutes), text))
