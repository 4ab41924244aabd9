from accounts.repeated_forms import forget_old_forms
from core.periodic import every

every(60)(forget_old_forms)
