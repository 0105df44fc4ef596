// What the atmosphere library's files share. Names that start with Tyndall_ are its own, and may
// change. man 7 tyndall-stdlib describes the rest.

#macro Tyndall_Number(Value)
  #local Places = (Value = 0 ? 0 : max(0, 4 - floor(log(abs(Value)))));
  #local Text = str(Value, 0, Places);
  #while (Places > 0 & substr(Text, strlen(Text), 1) = "0")
    #local Places = Places - 1;
    #local Text = str(Value, 0, Places);
  #end
  Text
#end

#macro Tyndall_Refuse(Name, Value, Wanted)
  #error concat(Name, " is ", Tyndall_Number(Value), ", but must be ", Wanted)
#end

#macro Tyndall_Within(Name, Value, Low, High)
  #if (!(Value >= Low & Value <= High))
    Tyndall_Refuse(Name, Value, concat("from ", Tyndall_Number(Low), " to ", Tyndall_Number(High)))
  #end
#end

#macro Tyndall_Positive(Name, Value)
  #if (!(Value > 0)) Tyndall_Refuse(Name, Value, "above 0") #end
#end

#macro Tyndall_Not_Negative(Name, Value)
  #if (!(Value >= 0)) Tyndall_Refuse(Name, Value, "0 or more") #end
#end

// A float, a vector or a colour as a vector of three.
#macro Tyndall_Triple(Value)
  #local Wide = Value + <0, 0, 0>;
  <Wide.x, Wide.y, Wide.z>
#end

#macro Tyndall_Each_Within(Name, Value, Low, High)
  #local Parts = Tyndall_Triple(Value);
  Tyndall_Within(Name, Parts.x, Low, High)
  Tyndall_Within(Name, Parts.y, Low, High)
  Tyndall_Within(Name, Parts.z, Low, High)
#end

#macro Tyndall_Least(Value)
  #local Parts = Tyndall_Triple(Value);
  min(Parts.x, Parts.y, Parts.z)
#end

#macro Tyndall_Each_Not_Negative(Name, Value) Tyndall_Not_Negative(Name, Tyndall_Least(Value)) #end
#macro Tyndall_Each_Positive(Name, Value) Tyndall_Positive(Name, Tyndall_Least(Value)) #end

// What makes an object a container and nothing else, whatever the scene's #default.
#macro Tyndall_Clear()
  hollow
  texture {
    pigment { rgbt 1 }
    finish { ambient 0 emission 0 diffuse 0 specular 0 phong 0 reflection 0 }
  }
#end

// Above a planet whose top is the origin.
#declare Tyndall_Height = function(x, y, z, Tyndall_R) {
  sqrt(x*x + (y + Tyndall_R)*(y + Tyndall_R) + z*z) - Tyndall_R
}

#declare Tyndall_Clamp = function(x) { max(0, min(1, x)) }

// Noise about 0, with a standard deviation of about 1, in features of size 1. It is turned away from
// the axes, which would show its lattice.
#declare Tyndall_Lattice = function { internal(78) }
#declare Tyndall_Noise = function {
  (Tyndall_Lattice(0.8*y + 0.6*z, -0.8*x + 0.36*y - 0.48*z, -0.6*x - 0.48*y + 0.64*z, 2) - 0.506)*7.9
}

// The same with round tops and sharp creases, as rising air has.
#declare Tyndall_Cells = function { pattern { __billows } }
#declare Tyndall_Billow = function {
  (Tyndall_Cells(0.8*y + 0.6*z, -0.8*x + 0.36*y - 0.48*z, -0.6*x - 0.48*y + 0.64*z) - 0.7)*7.5
}

// One of those as a function of the scene's places: in features of a Size, and moved by Shift.
#macro Tyndall_Octave(Noise, Size, Seed, Shift)
  #local Scale = Tyndall_Triple(Size);
  #local Start = <mod(Seed*37.17 + 11.3, 211), mod(Seed*59.71 + 5.9, 223), mod(Seed*83.39 + 23.1, 227)>
               - Tyndall_Triple(Shift)/Scale;
  #local SX = Scale.x;  #local SY = Scale.y;  #local SZ = Scale.z;
  #local X0 = Start.x;  #local Y0 = Start.y;  #local Z0 = Start.z;
  function { Noise(x/SX + X0, y/SY + Y0, z/SZ + Z0) }
#end

// The value that the part Cover of such noise is above: a logistic curve stands for the normal one.
#macro Tyndall_Threshold(Cover)
  Tyndall_Within("Cover", Cover, 0, 1)
  (0.59*ln((1.002 - Cover)/(Cover + 0.002)))
#end

#macro Tyndall_Droplets(Extinction, Eccentricity)
  Tyndall_Each_Not_Negative("Extinction", Extinction)
  Tyndall_Within("Eccentricity", Eccentricity, -0.99, 0.99)
  __physical
  scattering { 5, rgb Extinction eccentricity Eccentricity }
#end

// The rest of a medium that thins by a factor of e in each Scale_Height above a planet.
#macro Tyndall_Thinning(Radius, Scale_Height)
  __physical
  density { function { exp(-Tyndall_Height(x, y, z, Radius)/Scale_Height) } }
#end

// An aerosol's extinction in each channel, over that in green.
#macro Tyndall_Tint(Angstrom)
  Tyndall_Within("Angstrom", Angstrom, -1, 4)
  <pow(0.85, Angstrom), 1, pow(1.24, Angstrom)>
#end

#macro Tyndall_Matt(Albedo)
  Tyndall_Each_Within("Albedo", Albedo, 0, 1)
  material { texture { pigment { rgb Tyndall_Triple(Albedo) } finish { ambient 0 diffuse 1 } } }
#end
