// Fog in closed form. See ANALYTIC FOG in man 5 tyndall.
#include "tyndall.inc"

#macro Height_Fog(Color = 0.8, Density = 0.01, Falloff = 0, Base_Y = 0, Start = 0)
  Tyndall_Each_Not_Negative("Density", Density)
  Tyndall_Not_Negative("Start", Start)
  fog {
    __analytic "height" color Color
    extinction Tyndall_Triple(Density) falloff Falloff fog_offset Base_Y __near Start
  }
#end

#macro Linear_Fog(Color = 0.8, Near = 0, Far = 100)
  Tyndall_Not_Negative("Near", Near)
  #if (!(Far > Near)) Tyndall_Refuse("Far", Far, "beyond Near") #end
  fog { __analytic "linear" color Color __near Near __far Far }
#end

#macro Underwater(Level = 0, Color = <0.02, 0.15, 0.2>, Extinction = <0.35, 0.07, 0.04>)
  Tyndall_Each_Not_Negative("Extinction", Extinction)
  fog { __analytic "water" color Color extinction Tyndall_Triple(Extinction) fog_offset Level }
#end
