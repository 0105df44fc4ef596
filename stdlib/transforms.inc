// Macros that make transforms, and that apply them to points.
// Names and values agree with POV-Ray 3.7's file of this name.

#ifndef (TRANSFORMS_INC_TEMP)
#declare TRANSFORMS_INC_TEMP = version;
#version 3.5;

#include "math.inc"

// Takes x, y and z to A, B and C, and the origin to D.
#macro Matrix_Trans(A, B, C, D)
  transform { matrix <A.x, A.y, A.z, B.x, B.y, B.z, C.x, C.y, C.z, D.x, D.y, D.z> }
#end

#macro Shear_Trans(A, B, C) Matrix_Trans(A, B, C, <0, 0, 0>) #end

#macro Axial_Scale_Trans(Axis, Factor)
  #local Unit = vnormalize(Axis);
  #local Gain = (Factor - 1) * Unit;
  Shear_Trans(x + Gain * Unit.x, y + Gain * Unit.y, z + Gain * Unit.z)
#end

#macro Axis_Rotate_Trans(Axis, Turn)
  Shear_Trans(vaxis_rotate(x, Axis, Turn), vaxis_rotate(y, Axis, Turn), vaxis_rotate(z, Axis, Turn))
#end

#macro Rotate_Around_Trans(Turns, Point)
  transform { translate -Point rotate Turns translate Point }
#end

// The shortest turn that brings one direction to another.
#macro Reorient_Trans(From, To)
  #local Pivot = vcross(vnormalize(From), vnormalize(To));
  #local Swing = atan2d(vlength(Pivot), VCos_Angle(From, To));
  #if (vlength(Pivot) = 0) #local Pivot = VPerp_To_Vector(From); #end
  Axis_Rotate_Trans(vnormalize(Pivot), Swing)
#end

// Turns y to a direction.
#macro Point_At_Trans(Heading)
  #local New_Y = vnormalize(Heading);
  #local New_X = VPerp_To_Vector(New_Y);
  Shear_Trans(New_X, New_Y, vcross(New_X, New_Y))
#end

// Centres an object's bounding box on the origin, along the axes named, such as x + z.
#macro Center_Trans(Body, Axes)
  transform { translate -Axes * (min_extent(Body) + max_extent(Body)) / 2 }
#end

// Moves the bounding box's high sides (where Sides is positive) and low sides (negative) to Point.
#macro Align_Trans(Body, Sides, Point)
  #local High = (Sides > <0, 0, 0>);
  #local Low = (<0, 0, 0> > Sides);
  transform { translate High * (Point - max_extent(Body)) + Low * (Point - min_extent(Body)) }
#end

#macro vtransform(Point, Motion)
  #local Given = Point + <0, 0, 0>;
  #local Move_ = function { transform { Motion } }
  #local Moved = Move_(Given.x, Given.y, Given.z);
  (Moved)
#end

#macro vinv_transform(Point, Motion) vtransform(Point, transform { Motion inverse }) #end

// Carries an object along a spline, with z forwards and y towards Sky. It looks Foresight ahead
// and behind, and leans into bends the more, the greater Banking is.
#macro Spline_Trans(Track, Time, Sky, Foresight, Banking)
  #local Here = <0, 0, 0> + Track(Time);
  #local Ahead = <0, 0, 0> + Track(Time + Foresight) - Here;
  #local Behind = Here - Track(Time - Foresight);
  #local Forward = vnormalize(Ahead);
  #local Sideways = VPerp_To_Plane(Sky, Forward);
  #local Upward = VPerp_To_Plane(Forward, Sideways);
  #local Bend = VRotation(Sideways, VPerp_To_Plane(Sky, Behind), Upward);
  transform { rotate atand(Banking * Bend) * z Matrix_Trans(Sideways, Upward, Forward, Here) }
#end

#version TRANSFORMS_INC_TEMP;
#end
