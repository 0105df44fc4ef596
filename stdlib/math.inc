// Arithmetic on floats, arrays, vectors and fields.
// Names and values agree with POV-Ray 3.7's file of this name.

#ifndef (MATH_INC_TEMP)
#declare MATH_INC_TEMP = version;
#version 3.5;

#include "functions.inc"

// Floats. Parameters are called x, y and z, or end in _, to keep clear of a scene's own names.

#declare even = function(x) { mod(x, 2) = 0 }
#declare odd = function(x) { mod(x, 2) != 0 }
#declare sgn = function(x) { select(x, -1, 0, 1) }
#declare f_sqr = function(x) { x * x }
#declare max3 = function { max(x, y, z) }
#declare min3 = function { min(x, y, z) }

// x limited to the range y to z; x wrapped into it; the point that is the fraction x along it.
#declare clip = function { min(z, max(x, y)) }
#declare clamp = function { mod(x - y, z - y) + select(mod(x - y, z - y), z, y) }
#declare adj_range = function { y + x * (z - y) }

#declare adj_range2 = function(x, In_Low_, In_High_, Out_Low_, Out_High_) {
  adj_range((x - In_Low_) / (In_High_ - In_Low_), Out_Low_, Out_High_)
}

// Trigonometry in degrees.
#declare sind = function(x) { sin(radians(x)) }
#declare cosd = function(x) { cos(radians(x)) }
#declare tand = function(x) { tan(radians(x)) }
#declare asind = function(x) { degrees(asin(x)) }
#declare acosd = function(x) { degrees(acos(x)) }
#declare atand = function(x) { degrees(atan(x)) }
#declare atan2d = function(x, y) { degrees(atan2(x, y)) }

// Goes from First to Last as Now goes from Start to Stop: by that power, or by a cosine if it is 0.
#macro Interpolate(Now, Start, Stop, First, Last, Power)
  #local Along = (Now - Start) / (Stop - Start);
  #if (Power = 0)
    #local Along = (1 - cos(pi * Along)) / 2;
  #else
    #local Along = pow(Along, Power);
  #end
  (First + (Last - First) * Along)
#end

// Arrays of floats.

#macro Mean(Values)
  #local Total = 0;
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Total = Total + Values[Index];
  #end
  (Total / dimension_size(Values, 1))
#end

#macro Std_Dev(Values, Centre)
  #local Total = 0;
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Total = Total + f_sqr(Values[Index] - Centre);
  #end
  sqrt(Total / dimension_size(Values, 1))
#end

// Prints the count, mean, minimum, maximum and deviation, and declares them as StatisticsArray.
#macro GetStats(Values)
  #local Count = dimension_size(Values, 1);
  #local Centre = Mean(Values);
  #local Spread = Std_Dev(Values, Centre);
  #local Least = Values[0];
  #local Most = Values[0];
  #for (Index, 1, Count - 1)
    #local Least = min(Least, Values[Index]);
    #local Most = max(Most, Values[Index]);
  #end
  #declare StatisticsArray = array[5] { Count, Centre, Least, Most, Spread };
  #debug concat("\nN      = ", str(Count, 0, 0), "\nMean   = ", str(Centre, 0, -1),
                "\nMin    = ", str(Least, 0, -1), "\nMax    = ", str(Most, 0, -1),
                "\nStdDev = ", str(Spread, 0, -1), "\n")
#end

// Declares HistogramArray[Bins][2]: the centre of each bin, and the number of values in it.
#macro Histogram(Values, Bins)
  GetStats(Values)
  #local Least = StatisticsArray[2];
  #local Bin_Width = (StatisticsArray[3] - Least) / Bins;
  #declare HistogramArray = array[Bins][2];
  #for (Bin, 0, Bins - 1)
    #declare HistogramArray[Bin][0] = Least + (Bin + 0.5) * Bin_Width;
    #declare HistogramArray[Bin][1] = 0;
  #end
  #for (Index, 0, dimension_size(Values, 1) - 1)
    #local Bin = 0;
    #if (Bin_Width > 0) #local Bin = min(Bins - 1, int((Values[Index] - Least) / Bin_Width)); #end
    #declare HistogramArray[Bin][1] = HistogramArray[Bin][1] + 1;
  #end
#end

// Vectors.

#macro VSqr(A) (A * A) #end
#macro VPow(A, Power) <pow(A.x, Power), pow(A.y, Power), pow(A.z, Power)> #end
#macro VEq(A, B) (A.x = B.x & A.y = B.y & A.z = B.z) #end
#macro VZero(A) (A.x = 0 & A.y = 0 & A.z = 0) #end
#macro VMin(A) min(A.x, A.y, A.z) #end
#macro VMax(A) max(A.x, A.y, A.z) #end
#macro VDist(A, B) vlength(A - B) #end
#macro VWith_Len(A, Length) (Length * vnormalize(A)) #end

#macro VPow5D(A, Power)
  <pow(A.x, Power), pow(A.y, Power), pow(A.z, Power), pow(A.filter, Power), pow(A.transmit, Power)>
#end
#macro VEq5D(A, B) (VEq(A, B) & A.filter = B.filter & A.transmit = B.transmit) #end
#macro VZero5D(A) (VZero(A) & A.filter = 0 & A.transmit = 0) #end
#macro VDot5D(A, B)
  (A.x * B.x + A.y * B.y + A.z * B.z + A.filter * B.filter + A.transmit * B.transmit)
#end
#macro VLength5D(A) sqrt(VDot5D(A, A)) #end
#macro VNormalize5D(A) (A / VLength5D(A)) #end

#macro VCos_Angle(A, B) vdot(vnormalize(A), vnormalize(B)) #end
#macro VAngle(A, B) acos(clip(VCos_Angle(A, B), -1, 1)) #end
#macro VAngleD(A, B) degrees(VAngle(A, B)) #end

// The angle from A to B, negative if it turns against Axis.
#macro VRotation(A, B, Axis) (VAngle(A, B) * select(vdot(Axis, vcross(A, B)), -1, 1)) #end
#macro VRotationD(A, B, Axis) degrees(VRotation(A, B, Axis)) #end

// These three give unit vectors.
#macro VPerp_To_Plane(A, B) vnormalize(vcross(A, B)) #end
#macro VPerp_Adjust(A, Axis) vnormalize(vcross(vcross(Axis, A), Axis)) #end
#macro VPerp_To_Vector(A)
  #local Given = A + <0, 0, 0>;
  #local Least = min(abs(Given.x), abs(Given.y), abs(Given.z));
  #local Across = vcross(Given, (abs(Given.z) = Least ? z : abs(Given.y) = Least ? y : x));
  #if (vlength(Across) > 0) #local Across = vnormalize(Across); #end
  (Across)
#end

#macro VProject_Axis(A, Axis) (Axis * vdot(A, Axis) / vdot(Axis, Axis)) #end
#macro VProject_Plane(A, Axis) (A - VProject_Axis(A, Axis)) #end

// Derivatives of functions of x, y and z, by central differences.

#ifndef (__Gradient_Fn_Accuracy_) #declare __Gradient_Fn_Accuracy_ = 0.001; #end

#macro SetGradientAccuracy(Step) #declare __Gradient_Fn_Accuracy_ = abs(Step); #end

// Expands inside a function's body, to the slope of Field along the unit vector (DX, DY, DZ).
#macro Slope_Along_(Field, DX, DY, DZ)
  ((Field(x + DX * __Gradient_Fn_Accuracy_, y + DY * __Gradient_Fn_Accuracy_,
          z + DZ * __Gradient_Fn_Accuracy_) -
    Field(x - DX * __Gradient_Fn_Accuracy_, y - DY * __Gradient_Fn_Accuracy_,
          z - DZ * __Gradient_Fn_Accuracy_)) / (2 * __Gradient_Fn_Accuracy_))
#end

#macro fn_Gradient(Fn_)
  function {
    f_r(Slope_Along_(Fn_, 1, 0, 0), Slope_Along_(Fn_, 0, 1, 0), Slope_Along_(Fn_, 0, 0, 1))
  }
#end

#macro fn_Gradient_Directional(Fn_, Heading)
  #local Unit = vnormalize(Heading);
  #local Unit_X = Unit.x;
  #local Unit_Y = Unit.y;
  #local Unit_Z = Unit.z;
  function { Slope_Along_(Fn_, Unit_X, Unit_Y, Unit_Z) }
#end

#macro fn_Divergence(Fx_, Fy_, Fz_)
  function { Slope_Along_(Fx_, 1, 0, 0) + Slope_Along_(Fy_, 0, 1, 0) + Slope_Along_(Fz_, 0, 0, 1) }
#end

#macro Gradient_Directional(Field_, Point, Heading)
  #local Ahead = Point + __Gradient_Fn_Accuracy_ * vnormalize(Heading);
  #local Behind = 2 * Point - Ahead;
  ((Field_(Ahead.x, Ahead.y, Ahead.z) - Field_(Behind.x, Behind.y, Behind.z)) /
   (2 * __Gradient_Fn_Accuracy_))
#end

#macro vGradient(Fn_, Point)
  <Gradient_Directional(Fn_, Point, x), Gradient_Directional(Fn_, Point, y),
   Gradient_Directional(Fn_, Point, z)>
#end

#macro Gradient_Length(Scalar_, Point) vlength(vGradient(Scalar_, Point)) #end

#macro Divergence(Fx_, Fy_, Fz_, Point)
  (Gradient_Directional(Fx_, Point, x) + Gradient_Directional(Fy_, Point, y) +
   Gradient_Directional(Fz_, Point, z))
#end

#macro vCurl(Fx_, Fy_, Fz_, Point)
  <Gradient_Directional(Fz_, Point, y) - Gradient_Directional(Fy_, Point, z),
   Gradient_Directional(Fx_, Point, z) - Gradient_Directional(Fz_, Point, x),
   Gradient_Directional(Fy_, Point, x) - Gradient_Directional(Fx_, Point, y)>
#end

#version MATH_INC_TEMP;
#end
